/* Fine railings at the camera's feet and a colonnade that runs 90 units away: too deep for a uniform map. */
#include "scenes/builtin/props.h"
#include "scenes/builtin/shadow_scenes.h"

enum { BAYS = 21, BARS = 11 };
#define BAY_LENGTH 4.0

/* One bay of railing, along -Z from the origin. */
static const gr_mesh *railing(gr_scene *scene)
{
    gr_object parts[BARS + 2] = {0};
    const gr_mesh *bar = gr_shape_box(scene, 0.06, 1.5, 0.09),
                  *rail = gr_shape_box(scene, 0.08, 0.09, BAY_LENGTH - 0.2);
    for (int i = 0; i < BARS; i++)
        parts[i] = (gr_object){.mesh = bar,
                               .transform = gr_translation(0, 0.72, -BAY_LENGTH * (i + 1) / (BARS + 1))};
    for (int i = 0; i < 2; i++)
        parts[BARS + i] =
            (gr_object){.mesh = rail, .transform = gr_translation(0, 0.3 + 0.95 * i, -BAY_LENGTH / 2)};
    return gr_merge_objects(scene, "railing", parts, BARS + 2);
}

static void add_colonnade(gr_scene *scene, const gr_material *marble)
{
    const gr_mesh *column = gr_prop_column(scene, 3.8), *bars = railing(scene);
    const gr_mesh *lintel = gr_tile(gr_shape_box(scene, 0.8, 0.45, BAY_LENGTH - 0.03), 0.3, 0.3);
    const gr_material *iron = gr_add_glazed(scene, "iron", 0x204840);
    for (int i = 0; i < BAYS; i++) {
        double z = 1.2 - BAY_LENGTH * i;
        gr_add_object(scene, "column", column, marble, gr_place(-2.7, -0.02, z, 50.0 * i, 1));
        gr_add_object(scene, "lintel", lintel, marble, gr_translation(-2.7, 3.98, z - BAY_LENGTH / 2));
        gr_add_object(scene, "railing", bars, iron, gr_translation(-2.7, 0, z));
    }
}

static void add_far_side(gr_scene *scene, const gr_material *marble)
{
    static const uint32_t glazes[] = {0x2858b0, 0xc85028, 0x209888};
    const gr_mesh *vase = gr_prop_vase(scene), *pedestal = gr_prop_pedestal(scene),
                  *cypress = gr_prop_cypress(scene);
    const gr_material *leaves = gr_add_textured(scene, "leaves", GR_PATTERN_PLASTER, gr_hex(0x4c7038));
    for (int i = 0; i < 3; i++) {
        double z = -3.2 - 7.5 * i;
        gr_add_object(scene, "pedestal", pedestal, marble, gr_place(2.6, -0.02, z, 0, 0.7));
        gr_add_object(scene, "vase", vase, gr_add_glazed(scene, "glaze", glazes[i]),
                      gr_place(2.6, 0.66, z, 0, 1.05));
    }
    for (int i = 0; i < 10; i++)
        gr_add_object(scene, "cypress", cypress, leaves,
                      gr_place(6.2, -0.1, -9 - 7.5 * i, 70.0 * i, 5.5 + 1.5 * gr_hash_unit((uint32_t)i + 1)));
    /* Behind the camera, so that the original PSM must slide back. */
    gr_add_object(scene, "cypress", cypress, leaves, gr_place(-9, -0.1, 5, 0, 6));
    /* Out of view, and taller than anything near it. */
    gr_add_object(scene, "cypress", cypress, leaves,
                  gr_mul(gr_place(-12, -0.1, 1.5, 0, 12), gr_scaling(0.45, 1, 0.45)));
}

void gr_scene_avenue(gr_scene *scene)
{
    const gr_material *marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.86, 0.8));
    const gr_material *road = gr_add_slabs(scene, "road", 0xf0dcbc);
    gr_material *lawn = gr_add_textured(scene, "lawn", GR_PATTERN_PLASTER, gr_hex(0x7c9844));
    const gr_material *bricks = gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(1, 1, 1));
    lawn->specular = 0;
    gr_add_object(scene, "road", gr_tile(gr_shape_plane(scene, 7.4, 104, 13), 0.4, 0.4), road,
                  gr_translation(0.4, 0, -42));
    gr_add_object(scene, "lawn", gr_tile(gr_shape_plane(scene, 150, 108, 27), 0.3, 0.3), lawn,
                  gr_translation(0, -0.08, -42));
    /* The ground would reach behind a warp's centre, where GPUs differ in how they clip. */
    for (int i = 0; i < scene->object_count; i++)
        scene->objects[i].casts_shadow = false;
    add_colonnade(scene, marble);
    add_far_side(scene, marble);
    gr_add_object(scene, "gate", gr_tile(gr_prop_arch(scene, 11, 13, 3, 2.2), 0.2, 0.2), bricks,
                  gr_translation(0.4, -0.1, -86));

    gr_add_sun(scene, gr_xyz(0.74, -0.6, -0.42), gr_rgb(1.4, 1.18, 0.88));
    scene->ambient = gr_rgb(0.12, 0.16, 0.28);
    scene->sky_zenith = gr_rgb(0.06, 0.18, 0.58);
    scene->sky_horizon = scene->fog_color = gr_rgb(0.62, 0.68, 0.78);
    scene->fog_density = 0.0025f;
    gr_set_camera(scene, gr_xyz(0.7, 1.9, 3), gr_xyz(-0.5, 0.75, -5), 50, 1.5, 100);
}
