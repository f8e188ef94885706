#include "scenes/builtin/renderer_scenes.h"
#include "scenes/builtin/builtin.h"
#include "scenes/builtin/props.h"

static gr_material *add_glass(gr_scene *scene, const char *name, uint32_t srgb, float opacity)
{
    gr_material *glass = gr_add_material(scene, name, gr_hex(srgb));
    glass->opacity = opacity;
    glass->specular = 1;
    glass->power = 90;
    return glass;
}

static void set_gloss(gr_material *material, float specular, float power)
{
    material->specular = specular;
    material->power = power;
}

/* A lamp on a post, low enough to make a pool of light. */
static void add_lantern(gr_scene *scene, const gr_material *iron, gr_dvec3 at, gr_vec3 color, double range)
{
    gr_add_object(scene, "post", gr_shape_cone(scene, 0.07, at.y, 12), iron,
                  gr_translation(at.x, at.y / 2 - 0.02, at.z));
    gr_add_lamp(scene, at, 0.11, color, range);
}

void gr_scene_lantern_court(gr_scene *scene)
{
    gr_scene_courtyard(scene);
    if (gr_scene_failed(scene))
        return;
    scene->lights[0].color = gr_rgb(0.09, 0.055, 0.05);
    set_gloss(scene->materials[gr_find_object(scene, "floor")->material->index], 0.5f, 48);
    const gr_material *iron = gr_add_glazed(scene, "iron", 0x383840);
    add_lantern(scene, iron, gr_xyz(-6.2, 1.3, 2.4), gr_rgb(2.6, 0.35, 1.2), 7);
    add_lantern(scene, iron, gr_xyz(-0.3, 0.6, 4.4), gr_rgb(2, 1.2, 0.3), 5);
    add_lantern(scene, iron, gr_xyz(5.2, 0.8, -0.3), gr_rgb(0.3, 2.4, 1), 6);
    add_lantern(scene, iron, gr_xyz(-4.4, 1.1, -2.2), gr_rgb(0.5, 1.2, 3.6), 8);
    gr_add_object(scene, "glass ball", gr_shape_sphere(scene, 0.5, 32),
                  add_glass(scene, "glass", 0x50c0f8, 0.35f), gr_translation(2.25, 0.52, 1.9));

    scene->ambient = gr_rgb(0.012, 0.016, 0.04);
    scene->sky_zenith = gr_rgb(0.001, 0.004, 0.022);
    scene->sky_horizon = gr_rgb(0.075, 0.04, 0.075);
    scene->fog_color = gr_rgb(0.03, 0.025, 0.055);
    scene->fog_density = 0.006f;
    gr_set_camera(scene, gr_xyz(3.3, 1.35, 8.4), gr_xyz(-0.4, 2.1, -1), 46, 0.5, 60);
}

void gr_scene_sketch_court(gr_scene *scene)
{
    gr_scene_courtyard(scene);
    gr_set_camera(scene, gr_xyz(4.1, 2.9, 8.2), gr_xyz(-0.9, 1.85, -1), 42, 3, 26);
}

static void add_colonnade(gr_scene *scene, const gr_material *marble)
{
    enum { BAYS = 7 };
    const gr_mesh *column = gr_prop_column(scene, 4.2);
    const gr_mesh *cypress = gr_prop_cypress(scene);
    gr_material *leaves = gr_add_material(scene, "leaves", gr_hex(0x3c6038));
    leaves->specular = 0;
    const gr_material *iron = gr_add_glazed(scene, "iron", 0x383840);
    for (int i = 0; i < BAYS; i++) {
        double z = 3 - 4.5 * i;
        gr_add_object(scene, "column", column, marble, gr_place(-3.4, -0.02, z, 40.0 * i, 1));
        gr_add_object(scene, "cypress", cypress, leaves,
                      gr_place(5.6 + i % 2, -0.1, z - 5, 70.0 * i, 5 + i % 3));
        if (i < 4) {
            gr_dvec3 lamp = gr_xyz(i % 2 ? -2.3 : 3.1, 2.3, z - 2 - 1.5 * i);
            gr_add_object(scene, "post", gr_shape_cone(scene, 0.1, 2.3, 12), iron,
                          gr_translation(lamp.x, 1.13, lamp.z));
            gr_add_lamp(scene, lamp, 0.24, gr_rgb(3.2, 1.6, 0.5), 11);
        }
    }
    gr_add_block(scene, "architrave", marble, gr_xyz(-3.95, 4.15, -25), gr_xyz(-2.85, 4.8, 4), 3);
}

void gr_scene_night_avenue(gr_scene *scene)
{
    gr_material *stone = gr_add_textured(scene, "paving", GR_PATTERN_STONE, gr_rgb(0.8, 0.8, 0.8));
    set_gloss(stone, 0.7f, 70);
    const gr_material *marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.88, 0.85));
    gr_add_sun(scene, gr_xyz(-0.6, -0.5, -0.2), gr_rgb(0.012, 0.02, 0.05));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 120, 120, 48), 0.3, 0.3), stone,
                  gr_translation(0, 0, -40));
    add_colonnade(scene, marble);

    gr_material *neon = gr_add_material(scene, "neon", gr_rgb(0.05, 0.42, 0.98));
    neon->emissive = 0.42f;
    gr_add_object(scene, "pedestal", gr_prop_pedestal(scene), marble, gr_place(-1.15, -0.02, 2.6, 0, 0.9));
    gr_add_object(scene, "neon knot", gr_shape_knot(scene, 0.75, 0.04, 2, 3, 160, 8), neon,
                  gr_place(-1.15, 1.55, 2.6, 20, 1));
    gr_add_point_light(scene, gr_xyz(-1.15, 1.55, 2.7), gr_rgb(0.06, 0.45, 1.3), 9);
    gr_add_object(scene, "vase", gr_prop_vase(scene), gr_add_glazed(scene, "red glaze", 0xc03830),
                  gr_place(1.5, -0.02, 2.2, 0, 1.1));

    scene->ambient = gr_rgb(0.006, 0.008, 0.018);
    scene->sky_zenith = gr_rgb(0.0006, 0.0012, 0.006);
    scene->sky_horizon = scene->fog_color = gr_rgb(0.018, 0.024, 0.055);
    scene->fog_density = 0.035f;
    gr_set_camera(scene, gr_xyz(1.4, 1.7, 8), gr_xyz(-0.1, 1.75, 0), 48, 0.5, 150);
}

void gr_scene_glassware(gr_scene *scene)
{
    const gr_material *tiles = gr_add_textured(scene, "tiles", GR_PATTERN_CHECKER, gr_rgb(0.3, 0.3, 0.32));
    const gr_material *bricks = gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(0.22, 0.2, 0.22));
    const gr_material *marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.9, 0.9));
    gr_add_sun(scene, gr_xyz(-0.5, -0.6, -0.62), gr_rgb(0.22, 0.2, 0.18));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 18, 14, 12), 0.6, 0.6), tiles,
                  gr_translation(0, 0, 1));
    gr_add_block(scene, "wall", bricks, gr_xyz(-8.8, -0.05, -4.4), gr_xyz(8.8, 5, -4), 1.8);
    gr_add_object(scene, "pedestal", gr_prop_pedestal(scene), marble, gr_place(0.3, -0.02, -2.4, 0, 0.9));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 0.85, 0.15, 2, 3, 128, 12),
                  gr_add_glazed(scene, "gold", 0xf0b030), gr_place(0.3, 1.55, -2.4, 15, 1));
    gr_add_lamp(scene, gr_xyz(-2.75, 1.5, -2.6), 0.17, gr_rgb(3, 2.2, 1.3), 9);

    /* Listed in no order of depth, so that the sort has work to do. */
    const gr_mesh *pane = gr_shape_rounded_box(scene, 1.7, 2.2, 0.1, 0.04);
    gr_add_object(scene, "green pane", pane, add_glass(scene, "green glass", 0x28d060, 0.22f),
                  gr_place(-1.1, 1.12, -0.2, 20, 1));
    gr_add_object(scene, "red pane", pane, add_glass(scene, "red glass", 0xf02828, 0.22f),
                  gr_place(-1.9, 1.23, -1.2, 20, 1.1));
    gr_add_object(scene, "blue pane", pane, add_glass(scene, "blue glass", 0x2868f8, 0.22f),
                  gr_place(-0.25, 0.9, 0.9, 20, 0.8));
    gr_add_object(scene, "amber ball", gr_shape_sphere(scene, 0.62, 40),
                  add_glass(scene, "amber glass", 0xffa020, 0.28f), gr_translation(1.55, 0.64, 1.3));
    gr_add_object(scene, "violet cone", gr_shape_cone(scene, 0.7, 2.1, 40),
                  add_glass(scene, "violet glass", 0xb048f0, 0.28f), gr_translation(2.2, 1.07, -0.6));
    gr_add_object(scene, "clear cube", gr_shape_rounded_box(scene, 0.8, 0.8, 0.8, 0.1),
                  add_glass(scene, "clear glass", 0x80f0f0, 0.25f), gr_place(-1.6, 0.42, 1.7, 50, 1));

    gr_add_point_light(scene, gr_xyz(3.6, 2.2, 1.5), gr_rgb(2.4, 2.6, 3.4), 12);
    gr_add_spot_light(scene, gr_xyz(-2, 5, 4.5), gr_xyz(0, 0.6, 0), gr_rgb(6, 5.6, 5), 24, 32, 56);
    scene->ambient = gr_rgb(0.04, 0.045, 0.06);
    scene->fog_color = gr_rgb(0.01, 0.012, 0.022);
    scene->fog_density = 0.02f;
    gr_set_camera(scene, gr_xyz(1.3, 2.2, 6.6), gr_xyz(-0.05, 1.0, 0), 36, 0.5, 40);
}

void gr_scene_coarse_shapes(gr_scene *scene)
{
    gr_material *tiles = gr_add_textured(scene, "tiles", GR_PATTERN_TILES, gr_rgb(0.85, 0.85, 0.85));
    gr_material *wood = gr_add_textured(scene, "wood", GR_PATTERN_WOOD, gr_rgb(0.9, 0.8, 0.7));
    const gr_material *bricks = gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(0.9, 0.9, 0.9));
    set_gloss(tiles, 0.4f, 12);
    set_gloss(wood, 0.8f, 20);
    gr_add_sun(scene, gr_xyz(-0.45, -0.6, -0.66), gr_rgb(0.36, 0.33, 0.29));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 14, 10.5, 4), 0.4, 0.4), tiles,
                  gr_translation(0, 0, 0.6));
    gr_add_block(scene, "wall", bricks, gr_xyz(-6.8, -0.05, -4.4), gr_xyz(6.8, 1.9, -4), 1.8);

    static const uint32_t glazes[3] = {0xc83028, 0x20a088, 0x3060d0};
    for (int i = 0; i < 3; i++) {
        gr_material *glaze = gr_add_glazed(scene, gr_scene_name(scene, "glaze %d", i), glazes[i]);
        set_gloss(glaze, 0.9f, 24);
        gr_add_object(scene, "ball", gr_shape_sphere(scene, 0.7, i == 2 ? 64 : 10 + 8 * i), glaze,
                      gr_place(-2.3 + 1.75 * i, 0.68, 1.5 - 0.25 * i, 10, 1));
    }
    const gr_mesh *ball = gr_shape_sphere(scene, 1, 28);
    gr_dmat4 leaning = gr_mul(gr_rotation(gr_xyz(0, 0, 1), 14), gr_scaling(0.5, 1.35, 0.5));
    gr_add_object(scene, "spindle", ball, gr_add_glazed(scene, "gold", 0xf0b030),
                  gr_mul(gr_translation(-1.6, 1.28, -1.4), leaning));
    gr_add_object(scene, "wooden lens", ball, wood,
                  gr_mul(gr_place(3, 0.38, 0.4, 30, 1), gr_scaling(1.1, 0.4, 0.8)));
    gr_add_object(scene, "wooden vase", gr_prop_vase(scene), wood, gr_place(1.1, -0.02, -1.6, 0, 2.4));

    gr_add_point_light(scene, gr_xyz(-3.4, 1.7, 0.4), gr_rgb(2.6, 1.3, 0.4), 12);
    gr_add_point_light(scene, gr_xyz(3.7, 1.5, -2.1), gr_rgb(0.4, 1.1, 2.6), 11);
    gr_add_spot_light(scene, gr_xyz(1.5, 5, 4.5), gr_xyz(0.2, 0, 0.8), gr_rgb(2, 1.9, 1.7), 22, 28, 46);
    scene->ambient = gr_rgb(0.07, 0.08, 0.12);
    scene->sky_zenith = gr_rgb(0.03, 0.08, 0.3);
    scene->sky_horizon = gr_rgb(0.3, 0.32, 0.48);
    gr_set_camera(scene, gr_xyz(1.3, 2.7, 7.1), gr_xyz(0.3, 0.95, 0), 38, 0.5, 40);
}
