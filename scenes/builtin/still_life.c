/* Things sink a little into what they stand on, so that no two faces share a plane. */
#include "scenes/builtin/builtin.h"
#include "scenes/builtin/props.h"

static void add_room(gr_scene *scene, const gr_material *marble)
{
    const gr_material *wood = gr_add_textured(scene, "wood", GR_PATTERN_WOOD, gr_rgb(0.85, 0.8, 0.75));
    const gr_material *bricks = gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(0.9, 0.9, 0.9));
    const gr_material *plaster = gr_add_textured(scene, "plaster", GR_PATTERN_PLASTER, gr_hex(0x6f9a9c));
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 12, 10, 10), 0.45, 0.45), wood,
                  gr_translation(1, 0, 1.5));
    gr_add_block(scene, "brick wall", bricks, gr_xyz(-4.8, -0.05, -3.2), gr_xyz(6.8, 4, -2.8), 1.6);
    gr_add_block(scene, "side wall", plaster, gr_xyz(-4.6, -0.04, -3), gr_xyz(-4.2, 3.9, 6), 3);
    gr_add_block(scene, "skirting", marble, gr_xyz(-4.3, -0.03, -2.9), gr_xyz(-4.12, 0.25, 5.9), 2);
}

static void add_fruit_bowl(gr_scene *scene, const gr_material *marble, double x, double z)
{
    static const uint32_t colors[3] = {0xe06818, 0xb82020, 0x98b828};
    const gr_mesh *fruit = gr_shape_sphere(scene, 0.26, 24);
    gr_add_object(scene, "bowl", gr_prop_bowl(scene), marble, gr_place(x, -0.01, z, 0, 0.85));
    for (int i = 0; i < 3; i++)
        gr_add_object(scene, "fruit", fruit,
                      gr_add_glazed(scene, gr_scene_name(scene, "fruit %d", i), colors[i]),
                      gr_mul(gr_place(x, 0.6, z, 20 + 120.0 * i, 1), gr_translation(0.31, 0, 0)));
}

void gr_scene_still_life(gr_scene *scene)
{
    const gr_material *marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.9, 0.9));
    gr_add_sun(scene, gr_xyz(-0.6, -0.7, -0.42), gr_rgb(0.8, 0.7, 0.56));
    add_room(scene, marble);
    add_fruit_bowl(scene, marble, 0.1, 1.3);

    gr_add_object(scene, "vase", gr_prop_vase(scene), gr_add_glazed(scene, "blue glaze", 0x2858b0),
                  gr_place(-1.9, -0.02, -0.3, 0, 2.3));
    gr_add_object(scene, "plinth", gr_tile(gr_shape_rounded_box(scene, 1.5, 0.7, 1.3, 0.08), 0.6, 0.6),
                  marble, gr_place(0.6, 0.33, -1.1, 18, 1));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 0.95, 0.16, 2, 3, 144, 14),
                  gr_add_glazed(scene, "gold", 0xf0b030), gr_place(0.6, 1.4, -1.1, 25, 1));
    gr_add_object(scene, "ring", gr_shape_torus(scene, 0.45, 0.17, 40, 16),
                  gr_add_glazed(scene, "green glaze", 0x209888), gr_translation(2.1, 0.16, 1));
    gr_add_object(scene, "cone", gr_shape_cone(scene, 0.45, 1.3, 40),
                  gr_add_glazed(scene, "red glaze", 0xc03830), gr_translation(2.6, 0.63, -0.7));
    gr_add_object(scene, "ball", gr_shape_sphere(scene, 0.38, 32), marble, gr_place(-1.5, 0.37, 1.9, 0, 1));

    gr_add_lamp(scene, gr_xyz(-3.2, 2.1, -1.7), 0.14, gr_rgb(4, 2.2, 0.9), 9);
    gr_add_point_light(scene, gr_xyz(3.6, 1.2, -1.7), gr_rgb(0.5, 1.2, 2.8), 8);
    gr_add_spot_light(scene, gr_xyz(-1.5, 5, 3.5), gr_xyz(0.3, 0.4, 0.3), gr_rgb(3, 2.8, 2.5), 22, 26, 42);
    scene->ambient = gr_rgb(0.11, 0.12, 0.16);
    gr_set_camera(scene, gr_xyz(2.4, 2.7, 6.2), gr_xyz(-0.1, 0.85, 0), 36, 0.5, 40);
}
