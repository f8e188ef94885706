/* Things sink a little into what they stand on, so that no two faces share a plane. */
#include "scenes/builtin/props.h"
#include "scenes/builtin/surface_scenes.h"

static void add_building(gr_scene *scene)
{
    const gr_material *white = gr_add_textured(scene, "whitewash", GR_PATTERN_PLASTER, gr_hex(0xfffaf0));
    const gr_material *ochre = gr_add_textured(scene, "ochre", GR_PATTERN_PLASTER, gr_hex(0xfce4b8));
    const gr_material *blue = gr_add_textured(scene, "blue", GR_PATTERN_PLASTER, gr_hex(0xa0d0f0));
    gr_add_object(scene, "back wall", gr_shape_plane(scene, 7, 3, 2), ochre,
                  gr_mul(gr_translation(0.5, 1.49, -2.2), gr_rotation(gr_xyz(1, 0, 0), 90)));
    gr_add_object(scene, "side wall", gr_shape_plane(scene, 3, 5, 2), blue,
                  gr_mul(gr_translation(-2.9, 1.48, 0.2), gr_rotation(gr_xyz(0, 0, 1), -90)));
    gr_add_object(scene, "arch", gr_prop_arch(scene, 1.9, 2.2, 0.6, 0.35), white,
                  gr_translation(1.3, -0.02, -1.85));
    for (int i = 0; i < 5; i++)
        gr_add_block(scene, "step", white, gr_xyz(-2.95, 0.3 * i - 0.02, -2.25),
                     gr_xyz(-0.3 - 0.45 * i, 0.3 * i + 0.3, -0.6 - 0.26 * i), 2);
}

static void add_bench(gr_scene *scene)
{
    const gr_material *wood = gr_add_textured(scene, "wood", GR_PATTERN_WOOD, gr_rgb(1, 1, 1));
    gr_add_block(scene, "seat", wood, gr_xyz(-2.6, 0.4, 0.1), gr_xyz(-1.6, 0.5, 1.9), 1.5);
    for (int i = 0; i < 2; i++)
        gr_add_block(scene, "leg", wood, gr_xyz(-2.5, -0.01, 0.25 + 1.38 * i),
                     gr_xyz(-1.75, 0.41, 0.37 + 1.38 * i), 1.5);
}

/* Three in a ring and one on top. */
static void add_ball_pile(gr_scene *scene, double x, double z, double radius)
{
    const gr_material *red = gr_add_material(scene, "red", gr_hex(0xe86860));
    const gr_mesh *ball = gr_shape_sphere(scene, radius, 24);
    for (int i = 0; i < 4; i++) {
        double out = i < 3 ? 1.14 * radius : 0, angle = gr_radians(120.0 * i - 15);
        gr_add_object(scene, "ball", ball, red,
                      gr_place(x + out * gr_cos(angle), (i < 3 ? 0.94 : 2.56) * radius,
                               z + out * gr_sin(angle), 15, 1));
    }
}

void gr_scene_terrace(gr_scene *scene)
{
    const gr_material *paving = gr_add_textured(scene, "paving", GR_PATTERN_PLASTER, gr_hex(0xf4ece0));
    const gr_material *clay = gr_add_material(scene, "clay", gr_hex(0xe08858));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 7, 5.4, 3), 0.5, 0.5), paving,
                  gr_translation(0.5, 0, 0.4));
    add_building(scene);
    add_bench(scene);
    add_ball_pile(scene, -0.45, 0.95, 0.25);
    gr_add_object(scene, "vase", gr_prop_vase(scene), clay, gr_place(1.3, -0.01, -1.75, 0, 1.1));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 0.72, 0.13, 2, 3, 72, 10),
                  gr_add_material(scene, "gold", gr_hex(0xf8c858)),
                  gr_mul(gr_translation(0.55, 0.33, -0.35), gr_rotation(gr_xyz(1, 0, 0), -90)));
    gr_add_object(scene, "ring", gr_shape_torus(scene, 0.36, 0.14, 28, 12),
                  gr_add_material(scene, "green", gr_hex(0x70c8b0)), gr_translation(1.9, 0.135, -0.2));
    gr_add_object(scene, "bowl", gr_prop_bowl(scene), gr_add_material(scene, "cobalt", gr_hex(0x7090e0)),
                  gr_place(0.95, -0.01, 0.95, 0, 0.42));
    gr_add_sun(scene, gr_xyz(-0.5, -0.7, -0.5), gr_rgb(0.06, 0.05, 0.03));
    scene->ambient = gr_rgb(1.3, 1.3, 1.35);
    gr_set_camera(scene, gr_xyz(2.9, 2.5, 4.6), gr_xyz(-0.35, 0.5, -0.45), 34, 0.5, 30);
}
