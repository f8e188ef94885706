/* Things sink a little into what they stand on, so that no two faces share a plane. */
#include "scenes/builtin/props.h"
#include "scenes/builtin/shadow_scenes.h"

static const gr_dvec3 lantern = {0.3, 1.75, -1.1};

static void add_walls(gr_scene *scene, const gr_material *marble)
{
    const gr_material *paving = gr_add_slabs(scene, "paving", 0xe4d8c4);
    gr_material *stucco = gr_add_textured(scene, "stucco", GR_PATTERN_PLASTER, gr_hex(0xecb888));
    stucco->specular = 0.04f;
    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 28, 20, 14), 0.4, 0.4), paving,
                  gr_translation(-1, 0, 1));
    gr_add_block(scene, "wall", stucco, gr_xyz(-14, -0.05, -4.6), gr_xyz(1.62, 4.1, -4), 3);
    gr_add_object(scene, "gate", gr_tile(gr_prop_arch(scene, 2.6, 4.12, 0.7, 0.4), 0.33, 0.33), stucco,
                  gr_translation(2.9, -0.04, -4.3));
    gr_add_block(scene, "wall", stucco, gr_xyz(4.18, -0.05, -4.6), gr_xyz(9, 4.1, -4), 3);
    gr_add_block(scene, "coping", marble, gr_xyz(-14.1, 4.05, -4.75), gr_xyz(9.1, 4.25, -3.85), 3);
    gr_add_block(scene, "plinth", gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(1, 1, 1)),
                 gr_xyz(-13.9, -0.03, -4.2), gr_xyz(1.55, 0.62, -3.9), 1.3);

    /* The first two stand behind the camera, and throw their shadows into the picture. */
    static const gr_dvec3 trees[] = {
        {-9, 10.5, 10.4}, {-10.5, 8, 4.5}, {2.2, 3.4, -8}, {8, 7.5, -7}}; /* x, height, z */
    const gr_mesh *cypress = gr_prop_cypress(scene);
    const gr_material *leaves = gr_add_textured(scene, "leaves", GR_PATTERN_PLASTER, gr_hex(0x4c7038));
    for (int i = 0; i < 4; i++)
        gr_add_object(
            scene, "cypress", cypress, leaves,
            gr_mul(gr_place(trees[i].x, -0.1, trees[i].z, 70.0 * i, trees[i].y), gr_scaling(0.7, 1, 0.7)));
}

static void add_roof(gr_scene *scene, const gr_material *marble)
{
    const gr_material *wood = gr_add_textured(scene, "wood", GR_PATTERN_WOOD, gr_rgb(0.75, 0.6, 0.5));
    const gr_mesh *column = gr_prop_column(scene, 3.05);
    for (int i = 0; i < 3; i++)
        gr_add_object(scene, "column", column, marble, gr_place(-5 + 3.3 * i, -0.02, 0.6, 50.0 * i, 1));
    gr_add_block(scene, "beam", wood, gr_xyz(-5.9, 3, 0.48), gr_xyz(2.4, 3.26, 0.72), 1.5);
    gr_add_block(scene, "beam", wood, gr_xyz(-5.9, 3, -4.05), gr_xyz(1.9, 3.26, -3.84), 1.5);
    for (int i = 0; i < 11; i++)
        gr_add_block(scene, "rafter", wood, gr_xyz(-5.5 + 0.72 * i, 3.23, -4.1),
                     gr_xyz(-5.39 + 0.72 * i, 3.39, 1.3), 1.5);
    for (int i = 0; i < 5; i++)
        gr_add_block(scene, "lath", wood, gr_xyz(-5.8, 3.37, -3.1 + 0.95 * i),
                     gr_xyz(2.1, 3.43, -3 + 0.95 * i), 1.5);
}

/* Hoops around the flame, whose shadows cross every edge of its cube. */
static void add_cage(gr_scene *scene)
{
    const gr_material *brass = gr_add_glazed(scene, "brass", 0xc08830);
    gr_dmat4 place =
        gr_mul(gr_translation(lantern.x, lantern.y, lantern.z), gr_rotation(gr_xyz(0, 1, 0), 11));
    const gr_mesh *hoop = gr_shape_torus(scene, 0.42, 0.013, 32, 6);
    for (int i = 0; i < 6; i++)
        gr_add_object(scene, "hoop", hoop, brass,
                      gr_mul(place, gr_mul(gr_place(0, 0, 0, 30.0 * i, 1 + 0.004 * i),
                                           gr_rotation(gr_xyz(1, 0, 0), 90))));
    for (int i = 0; i < 4; i++) {
        double y = -0.8 + 0.43 * i;
        gr_add_object(scene, "hoop", hoop, brass,
                      gr_mul(place, gr_place(0, 0.42 * y, 0, 0, 1.02 * sqrt(1 - y * y))));
    }
    gr_add_object(scene, "rod", gr_shape_cylinder(scene, 0.015, 1.22, 8), brass,
                  gr_mul(place, gr_translation(0, 1.03, 0)));
}

static void add_ornaments(gr_scene *scene, const gr_material *marble)
{
    const gr_mesh *vase = gr_prop_vase(scene);
    const gr_material *clay = gr_add_textured(scene, "clay", GR_PATTERN_PLASTER, gr_hex(0xd07040));
    gr_add_object(scene, "blue vase", vase, gr_add_glazed(scene, "blue glaze", 0x2858b0),
                  gr_place(-2.3, -0.02, -2.6, 0, 1.6));
    gr_add_object(scene, "clay vase", vase, clay, gr_place(-1.3, -0.02, -3, 40, 0.95));
    gr_add_object(scene, "green vase", vase, gr_add_glazed(scene, "green glaze", 0x209888),
                  gr_place(4.7, -0.02, -2.9, 0, 1.4));
    gr_add_object(scene, "ball", gr_shape_sphere(scene, 0.32, 32),
                  gr_add_glazed(scene, "red glaze", 0xc02828), gr_translation(2.5, 0.31, 2.1));
    gr_add_object(scene, "pedestal", gr_prop_pedestal(scene), marble, gr_place(-0.7, -0.02, 2.7, 0, 0.62));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 0.66, 0.1, 2, 3, 128, 12),
                  gr_add_glazed(scene, "gold", 0xf0b030), gr_place(-0.7, 1.1, 2.7, -15, 1));
}

static void add_pergola(gr_scene *scene)
{
    const gr_material *marble = gr_add_textured(scene, "marble", GR_PATTERN_MARBLE, gr_rgb(0.9, 0.88, 0.85));
    add_walls(scene, marble);
    add_roof(scene, marble);
    add_cage(scene);
    add_ornaments(scene, marble);
    gr_set_camera(scene, gr_xyz(3.9, 2.75, 7.2), gr_xyz(0.1, 1.05, -1), 42, 0.5, 60);
}

void gr_scene_pergola(gr_scene *scene)
{
    add_pergola(scene);
    gr_add_sun(scene, gr_xyz(0.66, -0.62, -0.5), gr_rgb(1.55, 1.28, 0.92));
    scene->ambient = gr_rgb(0.13, 0.17, 0.28);
    scene->sky_zenith = gr_rgb(0.08, 0.22, 0.6);
    scene->sky_horizon = gr_rgb(0.55, 0.65, 0.8);
}

static void add_night(gr_scene *scene)
{
    add_pergola(scene);
    scene->ambient = gr_rgb(0.02, 0.03, 0.07);
    scene->sky_zenith = gr_rgb(0.004, 0.01, 0.04);
    scene->sky_horizon = gr_rgb(0.03, 0.05, 0.14);
}

void gr_scene_pergola_lantern(gr_scene *scene)
{
    add_night(scene);
    gr_add_lamp(scene, lantern, 0.1, gr_rgb(2.6, 1.6, 0.7), 24);
}

void gr_scene_pergola_spotlight(gr_scene *scene)
{
    add_night(scene);
    gr_add_spot_light(scene, gr_xyz(-3.6, 4.6, 8), gr_xyz(0.3, 0.6, 0), gr_rgb(5.2, 4.8, 4), 50, 36, 52);
}
