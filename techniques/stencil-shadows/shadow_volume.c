#include "techniques/stencil-shadows/shadow_volume.h"

static gr_dvec3 position_of(const gr_mesh *mesh, uint32_t vertex)
{
    return gr_to_dvec3(mesh->vertices[vertex].position);
}

static bool is_flat(const gr_mesh *mesh)
{
    gr_dvec3 normal = gr_normalize(gr_face_normal(mesh, 0));
    for (uint32_t i = 0; i < mesh->index_count; i += 3)
        if (gr_dot(normal, gr_normalize(gr_face_normal(mesh, i))) < 1 - 1e-9)
            return false;
    double level = gr_dot(normal, position_of(mesh, mesh->indices[0])),
           slack = 1e-6 * gr_bounds_diagonal(mesh->bounds);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (fabs(gr_dot(normal, position_of(mesh, mesh->indices[i])) - level) > slack)
            return false;
    return true;
}

static const gr_buffer *add_vertex_pairs(gr_frame *frame, const gr_mesh *mesh)
{
    size_t count = 2 * (size_t)mesh->vertex_count;
    gr_vec4 *pairs = gr_frame_alloc(frame, count, sizeof *pairs);
    if (!pairs)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        gr_vec3 p = mesh->vertices[i / 2].position;
        pairs[i] = (gr_vec4){p.x, p.y, p.z, i % 2 ? 0 : 1};
    }
    const char *label = gr_label(frame, "%s-volume-vertices-%d", mesh->name, frame->buffer_count);
    return gr_add_buffer(
        frame, &(gr_buffer){label, pairs, count, sizeof *pairs, {{"in_corner", 4}}, .borrow = true});
}

bool gr_make_caster_shape(gr_caster_shape *shape, gr_frame *frame, const gr_mesh *mesh, bool allow_sheet,
                          gr_error *err)
{
    *shape = (gr_caster_shape){.mesh = mesh};
    if (!gr_topology_create(&shape->topology, mesh, err))
        return false;
    shape->sheet = allow_sheet && shape->topology.unpaired_count && is_flat(mesh);
    if (!shape->sheet && !gr_topology_require_closed(&shape->topology, mesh, err))
        return false;
    shape->vertices = add_vertex_pairs(frame, mesh);
    return true;
}

static bool faces_light(const gr_caster_shape *shape, uint32_t triangle, gr_dvec4 light)
{
    const uint32_t *corners = &shape->topology.corners[3 * (size_t)triangle];
    gr_dvec3 a = position_of(shape->mesh, corners[0]);
    gr_dvec3 normal = gr_cross(gr_sub(position_of(shape->mesh, corners[1]), a),
                               gr_sub(position_of(shape->mesh, corners[2]), a));
    return gr_dot(normal, gr_along(gr_drop_w(light), a, -light.w)) > 0;
}

/* With no indices, it only counts. */
typedef struct triangle_list {
    uint32_t *indices;
    size_t count;
} triangle_list;

static void add_triangle(triangle_list *list, uint32_t a, uint32_t b, uint32_t c)
{
    if (list->indices) {
        uint32_t *next = list->indices + list->count;
        next[0] = a, next[1] = b, next[2] = c;
    }
    list->count += 3;
}

/* A directional light sends every vertex to the same point, so its volumes have no far cap and their
 * sides are single triangles. */
static void list_volume(triangle_list *list, const gr_topology *topology, const bool *lit, bool directional,
                        bool capped)
{
    for (uint32_t first = 0; first < 3 * topology->triangle_count; first += 3) {
        if (!lit[first / 3])
            continue;
        const uint32_t *corners = &topology->corners[first];
        if (capped)
            add_triangle(list, 2 * corners[0], 2 * corners[1], 2 * corners[2]);
        if (capped && !directional)
            add_triangle(list, 2 * corners[2] + 1, 2 * corners[1] + 1, 2 * corners[0] + 1);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t across = topology->opposite[first + k], a = 2 * corners[k], b = 2 * corners[(k + 1) % 3];
            if (across != GR_NO_EDGE && lit[across / 3])
                continue;
            add_triangle(list, b, a, a + 1);
            if (!directional)
                add_triangle(list, b, a + 1, b + 1);
        }
    }
}

gr_draw_desc gr_shadow_volume(gr_frame *frame, const gr_caster_shape *shape, gr_dvec4 light, bool capped)
{
    gr_draw_desc desc = {.vertices = shape->vertices};
    bool *lit = gr_frame_alloc(frame, shape->topology.triangle_count, sizeof *lit);
    if (!lit)
        return desc;
    for (uint32_t i = 0; i < shape->topology.triangle_count; i++)
        lit[i] = shape->sheet || faces_light(shape, i, light);
    /* A sheet lit from behind gives a volume that is inside out. Reordering its corners instead would
     * change the near cap's depth in the last bit. */
    desc.state.front_clockwise = shape->sheet && !faces_light(shape, 0, light);

    triangle_list counted = {0};
    list_volume(&counted, &shape->topology, lit, light.w == 0, capped);
    triangle_list list = {counted.count ? gr_frame_alloc(frame, counted.count, sizeof(uint32_t)) : NULL};
    if (!list.indices)
        return desc;
    list_volume(&list, &shape->topology, lit, light.w == 0, capped);
    const char *label = gr_label(frame, "%s-volume-indices-%d", shape->mesh->name, frame->buffer_count);
    desc.indices =
        gr_add_buffer(frame, &(gr_buffer){label, list.indices, list.count, sizeof(uint32_t), .borrow = true});
    desc.count = (uint32_t)list.count;
    return desc;
}
