/* Things sink a little into what they stand on, so that no two faces share a plane. */
#include "scenes/builtin/props.h"
#include "scenes/builtin/surface_scenes.h"

static void add_building(gr_scene *scene)
{
    const gr_material *white = gr_add_textured(scene, "whitewash", GR_PATTERN_PLASTER, gr_hex(0xfffaf0));
    const gr_material *ochre = gr_add_textured(scene, "ochre", GR_PATTERN_PLASTER, gr_hex(0xf4cc94));
    const gr_material *blue = gr_add_textured(scene, "blue", GR_PATTERN_PLASTER, gr_hex(0x78b0d8));
    gr_add_object(scene, "back wall", gr_shape_plane(scene, 7, 3, 2), ochre,
                  gr_mul(gr_translation(0.5, 1.49, -2.2), gr_rotation(gr_xyz(1, 0, 0), 90)));
    gr_add_object(scene, "side wall", gr_shape_plane(scene, 3, 5, 2), blue,
                  gr_mul(gr_translation(-2.9, 1.48, 0.2), gr_rotation(gr_xyz(0, 0, 1), -90)));
    gr_add_object(scene, "arch", gr_prop_arch(scene, 1.9, 2.2, 0.6, 0.35), white,
                  gr_translation(1.3, -0.02, -1.85));
    for (int i = 0; i < 5; i++)
        gr_add_block(scene, "step", white, gr_xyz(-2.95, 0.3 * i - 0.02, -2.25),
                     gr_xyz(-0.3 - 0.45 * i, 0.3 * i + 0.3, -0.9 - 0.02 * i), 2);
}

void gr_scene_terrace(gr_scene *scene)
{
    const gr_material *tiles = gr_add_textured(scene, "paving", GR_PATTERN_MARBLE, gr_hex(0xfff4e4));
    const gr_material *clay = gr_add_material(scene, "clay", gr_hex(0xe08858));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 7, 5.4, 3), 0.5, 0.5), tiles,
                  gr_translation(0.5, 0, 0.4));
    add_building(scene);
    gr_add_object(scene, "vase", gr_prop_vase(scene), clay, gr_place(1.3, -0.01, -1.75, 0, 1.1));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 0.62, 0.13, 2, 3, 72, 10),
                  gr_add_material(scene, "gold", gr_hex(0xf8c858)), gr_place(0.3, 0.55, 0.2, 30, 1));
    gr_add_object(scene, "ring", gr_shape_torus(scene, 0.36, 0.14, 28, 12),
                  gr_add_material(scene, "green", gr_hex(0x70c8b0)), gr_translation(1.8, 0.135, 0.2));
    gr_add_object(scene, "ball", gr_shape_sphere(scene, 0.45, 28),
                  gr_add_material(scene, "red", gr_hex(0xe86860)), gr_translation(-1.6, 0.44, 0.1));
    gr_add_object(scene, "small ball", gr_shape_sphere(scene, 0.22, 20), clay, gr_translation(-1, 0.21, 0.7));
    gr_add_sun(scene, gr_xyz(-0.5, -0.7, -0.5), gr_rgb(0.1, 0.08, 0.05));
    scene->ambient = gr_rgb(1.15, 1.15, 1.2);
    gr_set_camera(scene, gr_xyz(2.6, 2.5, 4.6), gr_xyz(-0.3, 0.65, -0.7), 33, 0.5, 30);
}
