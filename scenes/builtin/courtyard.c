/* Things sink a little into what they stand on, so that no two faces share a plane. */
#include "scenes/builtin/builtin.h"
#include "scenes/builtin/props.h"

typedef struct palette {
    const gr_material *tiles, *bricks, *marble, *sandstone, *wood;
} palette;

/* Along the back, on three steps, with a brick wall behind it. */
static void add_arcade(gr_scene *scene, const palette *with)
{
    for (int i = 0; i < 3; i++)
        gr_add_block(scene, "step", with->marble, gr_xyz(-9.3 + 0.02 * i, 0.2 * i - 0.03, -9.2 + 0.02 * i),
                     gr_xyz(5.6 - 0.45 * i, 0.2 * i + 0.2, -3.6 - 0.45 * i), 3);
    const gr_mesh *arch = gr_tile(gr_prop_arch(scene, 2.56, 3.7, 0.6, 0.3), 0.4, 0.4);
    const gr_mesh *column = gr_prop_column(scene, 3.72);
    for (int i = 0; i < 5; i++)
        gr_add_object(scene, "arch", arch, with->sandstone, gr_translation(-7.6 + 2.6 * i, 0.58, -5.7));
    for (int i = 0; i < 6; i++)
        gr_add_object(scene, "column", column, with->marble,
                      gr_place(-8.9 + 2.6 * i, 0.57, -5.25, 50.0 * i, 1));
    gr_add_block(scene, "frieze", with->sandstone, gr_xyz(-9.4, 4.25, -9.1), gr_xyz(4.6, 4.7, -4.8), 2.5);
    gr_add_block(scene, "cornice", with->marble, gr_xyz(-9.6, 4.67, -9.3), gr_xyz(4.85, 4.87, -4.55), 3);
    gr_add_block(scene, "back wall", with->bricks, gr_xyz(-9.2, 0.55, -9), gr_xyz(4.3, 4.3, -8.5), 1.8);
    gr_add_block(scene, "door", with->wood, gr_xyz(-3.1, 0.5, -8.6), gr_xyz(-1.7, 3.1, -8.42), 1.4);
    gr_add_lamp(scene, gr_xyz(-5, 3, -7), 0.16, gr_rgb(5, 2.4, 0.8), 9);
    gr_add_lamp(scene, gr_xyz(0.2, 3, -7), 0.16, gr_rgb(5, 2.4, 0.8), 9);
}

static void add_garden(gr_scene *scene, const palette *with)
{
    gr_add_block(scene, "side wall", with->bricks, gr_xyz(-9.8, -0.05, -8.8), gr_xyz(-9.1, 2.6, 6), 1.8);
    gr_add_block(scene, "coping", with->marble, gr_xyz(-9.95, 2.57, -4.9), gr_xyz(-8.95, 2.75, 6.15), 3);
    gr_add_block(scene, "low wall", with->bricks, gr_xyz(5, -0.05, -9.1), gr_xyz(11.8, 1.1, -8.6), 1.8);
    gr_add_block(scene, "coping", with->marble, gr_xyz(4.9, 1.07, -9.25), gr_xyz(11.9, 1.22, -8.45), 3);

    static const gr_dvec3 trees[] = {
        {6.6, 6, -10.6}, {8.8, 4.8, -10.9}, {-11, 7.5, -3}, {-11, 6, 0}}; /* x, height, z */
    const gr_mesh *cypress = gr_prop_cypress(scene);
    const gr_material *leaves = gr_add_textured(scene, "leaves", GR_PATTERN_PLASTER, gr_hex(0x4c7038));
    for (int i = 0; i < 4; i++)
        gr_add_object(scene, "cypress", cypress, leaves,
                      gr_place(trees[i].x, -0.1, trees[i].z, 70.0 * i, trees[i].y));
}

static void add_ornaments(gr_scene *scene, const palette *with)
{
    gr_material *gold = gr_add_glazed(scene, "gold", 0xf0b030);
    gold->specular = 0.9f;
    gold->power = 28;
    gr_add_object(scene, "dais", gr_shape_cylinder(scene, 1.5, 0.2, 48), with->marble,
                  gr_translation(0.2, 0.06, 0.3));
    gr_add_object(scene, "pedestal", gr_prop_pedestal(scene), with->marble,
                  gr_mul(gr_translation(0.2, 0.14, 0.3), gr_scaling(1.5, 0.85, 1.5)));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 1.25, 0.21, 2, 3, 160, 16), gold,
                  gr_place(0.2, 1.94, 0.3, 35, 1));

    const gr_mesh *vase = gr_prop_vase(scene);
    const gr_material *blue = gr_add_glazed(scene, "blue glaze", 0x2858b0);
    const gr_material *green = gr_add_glazed(scene, "green glaze", 0x209888);
    const gr_material *clay = gr_add_textured(scene, "clay", GR_PATTERN_PLASTER, gr_hex(0xd07040));
    gr_add_object(scene, "blue vase", vase, blue, gr_place(-2.6, -0.02, 3, 0, 1.7));
    gr_add_object(scene, "clay vase", vase, clay, gr_place(-1.5, -0.02, 3.9, 40, 1));
    gr_add_object(scene, "green vase", vase, green, gr_place(4.6, -0.02, -2.4, 0, 1.6));
    gr_add_object(scene, "far vase", vase, clay, gr_place(-7.6, -0.02, -2.6, 0, 1.6));
    gr_add_object(scene, "ball", gr_shape_sphere(scene, 0.45, 32),
                  gr_add_glazed(scene, "red glaze", 0xc02828), gr_translation(3.7, 0.44, 1.2));

    gr_add_block(scene, "bench", with->wood, gr_xyz(-8.5, 0.55, -0.8), gr_xyz(-7.6, 0.7, 2.4), 1.4);
    for (int i = 0; i < 2; i++)
        gr_add_block(scene, "bench leg", with->sandstone, gr_xyz(-8.4, -0.03, -0.5 + 2.3 * i),
                     gr_xyz(-7.7, 0.58, -0.2 + 2.3 * i), 2.5);
}

void gr_scene_courtyard(gr_scene *scene)
{
    palette with;
    with.tiles = gr_add_textured(scene, "tiles", GR_PATTERN_TILES, gr_rgb(0.9, 0.9, 0.9));
    with.bricks = gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(1, 1, 1));
    with.marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.88, 0.85));
    with.sandstone = gr_add_textured(scene, "sandstone", GR_PATTERN_PLASTER, gr_hex(0xe8c898));
    with.wood = gr_add_textured(scene, "wood", GR_PATTERN_WOOD, gr_rgb(0.7, 0.6, 0.55));
    gr_add_sun(scene, gr_xyz(0.62, -0.56, -0.55), gr_rgb(1.15, 0.92, 0.66));

    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 24, 24, 12), 0.28, 0.28), with.tiles,
                  gr_identity());
    add_arcade(scene, &with);
    add_garden(scene, &with);
    add_ornaments(scene, &with);

    gr_add_point_light(scene, gr_xyz(3.4, 1.6, -0.9), gr_rgb(0.4, 1.2, 2.4), 8);
    gr_add_spot_light(scene, gr_xyz(4, 6.5, 4.5), gr_xyz(0.2, 0.8, 0.3), gr_rgb(3.4, 3, 2.4), 30, 22, 34);
    scene->ambient = gr_rgb(0.13, 0.15, 0.23);
    scene->sky_zenith = gr_rgb(0.08, 0.2, 0.55);
    scene->sky_horizon = scene->fog_color = gr_rgb(0.75, 0.62, 0.52);
    scene->fog_density = 0.006f;
    gr_set_camera(scene, gr_xyz(4.6, 3.1, 8.4), gr_xyz(-0.7, 1.75, -1), 42, 0.5, 60);
}
