#include "techniques/forward-transparency/transparency.h"
#include "techniques/shared/order.h"

static void draw_faces(gr_recorder *rec, gr_brush *brush, const gr_object *object, gr_cull cull,
                       const gr_fog *fog)
{
    /* Both sides are drawn, but apart, so a two-sided material must not turn culling off. */
    gr_material one_sided = *object->material;
    one_sided.two_sided = false;
    gr_object faces = *object;
    faces.material = &one_sided;
    faces.name = gr_label(rec->frame, "%s, %s faces", object->name, cull == GR_CULL_FRONT ? "back" : "front");
    brush->state.cull = cull;

    int first = brush->pass->draw_count;
    gr_offer_fog(gr_draw_object(rec, brush, &faces), fog);
    /* Draws that add further lights are dimmed by the fog, but must not add its colour again. */
    gr_fog black = *fog;
    black.uniform.color = (gr_vec3){0};
    for (int i = first + 1; i < brush->pass->draw_count; i++)
        gr_offer_fog(brush->pass->draws[i], &black);
}

void gr_draw_transparent(gr_recorder *rec, gr_pass *pass, const gr_viewpoint *viewpoint,
                         const gr_shader *shader, const gr_fog *fog)
{
    const gr_scene *scene = rec->scene;
    gr_depth_key *order = gr_frame_alloc(rec->frame, (size_t)scene->object_count + 1, sizeof *order);
    if (!order || !pass)
        return;
    size_t count = 0;
    for (int i = 0; i < scene->object_count; i++)
        if (scene->objects[i].role == GR_ROLE_TRANSPARENT)
            order[count++] = gr_depth_key_at(i, gr_bounds_center(scene->objects[i].bounds), viewpoint->view);
    gr_sort_back_to_front(order, count);

    gr_brush brush = {
        pass, viewpoint, shader, {.depth = {.compare = GR_COMPARE_LESS}}, .any_light_count = true};
    brush.state.color[0] = gr_blend(GR_FACTOR_ONE, GR_FACTOR_INV_SRC_ALPHA);
    brush.state.color[0].keep = GR_ALPHA;
    for (size_t i = 0; i < count; i++) {
        draw_faces(rec, &brush, &scene->objects[order[i].index], GR_CULL_FRONT, fog);
        draw_faces(rec, &brush, &scene->objects[order[i].index], GR_CULL_BACK, fog);
    }
}
