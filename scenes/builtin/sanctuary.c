/* Things sink a little into what they stand on, so that no two faces share a plane. */
#include "scenes/builtin/sanctuary.h"
#include "scenes/builtin/props.h"

#define LATHE(profile, segments) \
    gr_shape_lathe(scene, profile, (int)(sizeof(profile) / sizeof *(profile)), segments)

static const gr_dvec3 temple = {2.3, 0, -6.4}, brazier = {-3, 0, -3.5}, orb = {3.1, 1.2, 2.5};

typedef struct palette {
    const gr_material *marble, *stone, *bricks, *bronze;
} palette;

static gr_dmat4 above(gr_dvec3 base, double height)
{
    return gr_translation(base.x, base.y + height, base.z);
}

/* Only the paving and the bricks keep their relief. */
static gr_material *add_smooth(gr_scene *scene, const char *name, gr_pattern pattern, uint32_t srgb)
{
    gr_material *material = gr_add_textured(scene, name, pattern, gr_hex(srgb));
    material->height_map = NULL;
    return material;
}

static void add_temple(gr_scene *scene, const palette *with)
{
    /* clang-format off */
    static const gr_profile_point steps[] = {
        {3.3, -0.05}, {3.3, 0.17}, {2.95, 0.17}, {2.95, 0.36}, {2.6, 0.36}, {2.6, 0.55}, {0, 0.55}};
    static const gr_profile_point crown[] = {
        {0, 1.7}, {1, 1.4}, {1.6, 0.8}, {1.75, 0}, {2.42, 0}, {2.42, 0.2}, {2.48, 0.2}, {2.48, 0.48}, {2.7, 0.58},
        {2.7, 0.7}, {2.2, 0.74}};
    static const gr_profile_point dome[] = {
        {2.3, 0}, {2.24, 0.35}, {2.06, 0.7}, {1.76, 1.02}, {1.34, 1.28}, {0.82, 1.46}, {0.3, 1.54}, {0.14, 1.68},
        {0.2, 1.82}, {0.08, 1.96}, {0, 2.3}};
    /* clang-format on */
    gr_add_object(scene, "steps", gr_tile(LATHE(steps, 48), 5, 1), with->marble, above(temple, 0));
    const gr_mesh *column = gr_prop_column(scene, 3.4);
    for (int i = 0; i < 8; i++)
        gr_add_object(scene, "column", column, with->marble,
                      gr_mul(gr_place(temple.x, 0.53, temple.z, 45.0 * i + 15, 1),
                             gr_mul(gr_translation(0, 0, 2.1), gr_scaling(0.72, 1, 0.72))));
    gr_add_object(scene, "entablature", gr_tile(LATHE(crown, 48), 5, 1), with->marble, above(temple, 3.9));
    gr_material *copper = add_smooth(scene, "copper", GR_PATTERN_PLASTER, 0x58b0a0);
    copper->specular = 0.5f;
    copper->power = 16;
    gr_add_object(scene, "dome", LATHE(dome, 48), copper, above(temple, 4.58));

    gr_material *gold = gr_add_glazed(scene, "gold", 0xf8b838);
    gold->emissive = 0.02f;
    gr_add_object(scene, "altar", gr_prop_pedestal(scene), with->marble,
                  gr_mul(above(temple, 0.53), gr_scaling(1.1, 0.8, 1.1)));
    gr_add_object(scene, "knot", gr_shape_knot(scene, 0.95, 0.15, 2, 3, 96, 10), gold,
                  gr_place(temple.x, 2.08, temple.z, -10, 1));
    gr_add_spot_light(scene, gr_add(temple, gr_xyz(-0.2, 4.4, 0.75)), gr_add(temple, gr_xyz(-0.2, 0, 0.9)),
                      gr_rgb(7, 9, 10), 12, 50, 76);
}

/* A brick wall that crumbles into two arches. */
static void add_ruin(gr_scene *scene, const palette *with)
{
    gr_add_block(scene, "wall", with->bricks, gr_xyz(-5.9, -0.05, -4.4), gr_xyz(-5.1, 5.2, 3), 2.2);
    gr_add_block(scene, "coping", with->stone, gr_xyz(-6.05, 5.17, -4.55), gr_xyz(-4.95, 5.4, 3.1), 3);
    gr_add_block(scene, "plinth", with->stone, gr_xyz(-5.5, -0.03, -4.5), gr_xyz(-4.95, 0.35, 3.1), 3);
    const gr_mesh *arch = gr_tile(gr_prop_arch(scene, 3, 4.3, 0.7, 0.45), 1 / 2.2, 1 / 2.2);
    for (int i = 0; i < 2; i++)
        gr_add_object(scene, "arch", arch, with->bricks,
                      gr_place(-5.55 - 0.02 * i, -0.04 - 0.01 * i, -5.85 - 2.95 * i, 90, 1));
    gr_add_block(scene, "coping", with->stone, gr_xyz(-6.05, 4.22, -10.45), gr_xyz(-5.05, 4.45, -4.3), 3);

    static const gr_dvec3 trees[] = {{-7.4, 8.5, -12}, {-3.2, 5.2, -13.2}}; /* x, height, z */
    const gr_mesh *cypress = gr_prop_cypress(scene);
    const gr_material *leaves = add_smooth(scene, "leaves", GR_PATTERN_PLASTER, 0x48703c);
    for (int i = 0; i < 2; i++)
        gr_add_object(scene, "cypress", cypress, leaves,
                      gr_place(trees[i].x, -0.3, trees[i].z, 70.0 * i, trees[i].y));
}

/* What is left of a portico, whose shadows reach for the camera. */
static void add_portico(gr_scene *scene, const palette *with)
{
    const gr_mesh *column = gr_prop_column(scene, 3.9);
    for (int i = 0; i < 2; i++)
        gr_add_object(scene, "column", column, with->marble,
                      gr_mul(gr_place(6.9 + 1.9 * i, -0.02, -3.6 + 0.5 * i, 0, 1), gr_scaling(0.8, 1, 0.8)));
    gr_add_object(scene, "lintel", gr_tile(gr_shape_box(scene, 3.4, 0.45, 0.7), 0.3, 0.3), with->marble,
                  gr_place(8.1, 4.08, -3.28, -14.7, 1));
    gr_add_object(scene, "fallen drum", gr_shape_cylinder(scene, 0.32, 1.3, 20), with->marble,
                  gr_mul(gr_place(6.3, 0.3, -0.3, 20, 1), gr_rotation(gr_xyz(0, 0, 1), 90)));
}

static void add_balustrade(gr_scene *scene, const palette *with)
{
    static const gr_profile_point profile[] = {
        {0.1, 0}, {0.06, 0.1}, {0.13, 0.28}, {0.05, 0.66}, {0.1, 0.86}};
    const gr_mesh *baluster = LATHE(profile, 8);
    enum { BALUSTERS = 46 };
    gr_object row[BALUSTERS];
    for (int i = 0; i < BALUSTERS; i++)
        row[i] = (gr_object){.mesh = baluster, .transform = gr_translation(-5.4 + 0.5 * i, -0.02, -11.6)};
    gr_add_object(scene, "balusters", gr_merge_objects(scene, "balusters", row, BALUSTERS), with->marble,
                  gr_identity());
    /* In lengths, so that no triangle spans the whole depth of the fire's shadow map. */
    for (int i = 0; i < 4; i++)
        gr_add_block(scene, "rail", with->marble, gr_xyz(-5.8 + 5.8 * i, 0.82, -11.78),
                     gr_xyz(-0.02 + 5.8 * i, 0.98, -11.42), 3);
}

static void add_fire(gr_scene *scene, const palette *with)
{
    gr_add_object(scene, "stand", gr_prop_pedestal(scene), with->marble,
                  gr_mul(above(brazier, -0.02), gr_scaling(0.8, 0.7, 0.8)));
    gr_add_object(scene, "brazier", gr_prop_bowl(scene), with->bronze,
                  gr_mul(above(brazier, 0.66), gr_scaling(0.7, 0.7, 0.7)));

    static const gr_profile_point profile[] = {{0, 0},       {0.13, 0.06},  {0.18, 0.2}, {0.15, 0.38},
                                               {0.07, 0.62}, {0.025, 0.82}, {0, 1}};
    const gr_mesh *tongue = LATHE(profile, 8);
    for (uint32_t i = 0; i < 9; i++) {
        double spread = i ? 0.16 + 0.2 * gr_hash_unit(i + 20) : 0, height = 1.05 - 1.6 * spread;
        gr_material *flame = gr_add_material(scene, "flame", gr_rgb(1, 0.34 - 0.55 * spread, 0.03));
        flame->emissive = 0.9f;
        gr_dmat4 place =
            gr_mul(gr_place(brazier.x, 1, brazier.z, 137.0 * i, 1), gr_translation(spread, 0, 0));
        gr_dmat4 shape = gr_mul(gr_rotation(gr_xyz(0, 0, 1), 22 * spread), gr_scaling(0.85, height, 0.85));
        gr_add_object(scene, "flame", tongue, flame, gr_mul(place, shape))->casts_shadow = false;
    }
    gr_add_point_light(scene, gr_add(brazier, gr_xyz(0, 1.95, 0)), gr_rgb(11, 3.8, 0.8), 8.5);

    enum { PUFFS = 130 };
    for (uint32_t i = 0; i < PUFFS; i++) {
        double age = (i + 0.5) / PUFFS, width = 0.25 + 1.3 * age;
        gr_dvec3 jitter = {gr_hash_unit(3 * i + 1) - 0.5, gr_hash_unit(3 * i + 2) - 0.5,
                           gr_hash_unit(3 * i + 3) - 0.5};
        gr_dvec3 path = {2.2 * age * age + 0.22 * gr_sin(9 * age), 2.1 + 4.8 * age, -0.7 * age};
        gr_add_particle(scene, gr_along(gr_add(brazier, path), jitter, width), 0.2 + 0.42 * age,
                        gr_rgb(0.26, 0.28, 0.36), 2 - 1.7 * age * (2 - age));
    }
}

static void add_glassware(gr_scene *scene, const palette *with)
{
    gr_add_object(scene, "orb's stand", gr_prop_pedestal(scene), with->marble,
                  gr_place(orb.x, -0.02, orb.z, 0, 0.74));
    gr_material *glass = gr_add_glass(scene, "blue glass", gr_rgb(0.01, 0.13, 0.3));
    glass->opacity = 0.5f;
    gr_add_object(scene, "orb", gr_shape_sphere(scene, 0.47, 40), glass, above(orb, 0));
    gr_add_lamp(scene, orb, 0.12, gr_rgb(0.8, 3.6, 7), 4.5);
    scene->materials[scene->material_count - 1]->albedo = gr_rgb(0.4, 0.75, 1);
    scene->materials[scene->material_count - 1]->emissive = 1;
    scene->lights[scene->light_count - 1].casts_shadow = false;

    const gr_mesh *vase = gr_prop_vase(scene);
    gr_add_object(scene, "glass vase", vase, gr_add_glass(scene, "red glass", gr_rgb(0.95, 0.03, 0.05)),
                  gr_place(-0.75, 0.2, 2.7, 0, 0.95));
    gr_add_object(scene, "slab", gr_shape_cylinder(scene, 0.36, 0.22, 24), with->marble,
                  gr_translation(-0.75, 0.08, 2.7));
    gr_add_object(scene, "glazed vase", vase, gr_add_glazed(scene, "turquoise glaze", 0x30a0b8),
                  gr_place(-2.9, -0.02, 2.3, 0, 1.3));
}

/* A range of hills along X, whose crest wanders. */
static double ridge(const void *user, double x, double z)
{
    uint32_t seed = *(const uint32_t *)user;
    double rough = 0;
    for (int octave = 1; octave <= 8; octave *= 2)
        rough +=
            (1 - fabs(2 * gr_noise(octave * (x + 3) * 2.2, octave * (z + 1) * 2, 64, seed) - 1)) / octave;
    return (1 - 16 * z * z) * (0.2 + 0.45 * rough);
}

static void add_hills(gr_scene *scene)
{
    gr_material *rock = gr_add_material(scene, "rock", gr_hex(0x404868));
    rock->specular = 0;
    for (uint32_t i = 0; i < 3; i++) {
        double distance = 70 + 55.0 * i;
        gr_dmat4 place =
            gr_mul(gr_translation(0, -10, -distance), gr_scaling(distance / 1.6, 11 + 8.0 * i, 60));
        gr_add_object(scene, "hills", gr_shape_terrain(scene, 4, 0.5, 64, ridge, &i), rock, place)
            ->casts_shadow = false;
    }
}

void gr_scene_sanctuary(gr_scene *scene)
{
    palette with;
    with.marble = add_smooth(scene, "marble", GR_PATTERN_MARBLE, 0xf0e8e0);
    with.stone = add_smooth(scene, "stone", GR_PATTERN_PLASTER, 0x989498);
    with.bricks = gr_add_textured(scene, "bricks", GR_PATTERN_BRICKS, gr_rgb(0.3, 0.5, 0.62));
    with.bronze = gr_add_glazed(scene, "bronze", 0x805028);
    gr_material *paving = gr_add_textured(scene, "paving", GR_PATTERN_STONE, gr_rgb(0.7, 0.7, 0.72));
    paving->specular = 0.16f;
    paving->power = 14;
    paving->height_scale = 0.016f;
    gr_add_sun(scene, gr_xyz(-0.5, -0.25, 0.83), gr_rgb(5.6, 3.2, 1.35));

    gr_add_object(scene, "floor", gr_tile(gr_shape_plane(scene, 24, 18, 12), 0.36, 0.36), paving,
                  gr_translation(5, 0, -3));
    add_fire(scene, &with);
    add_temple(scene, &with);
    add_ruin(scene, &with);
    add_portico(scene, &with);
    add_balustrade(scene, &with);
    add_glassware(scene, &with);
    add_hills(scene);

    scene->ambient = gr_rgb(0.07, 0.11, 0.24);
    scene->sky_zenith = gr_rgb(0.002, 0.018, 0.1);
    scene->sky_horizon = gr_rgb(0.1, 0.15, 0.3);
    scene->fog_color = gr_rgb(0.36, 0.19, 0.26);
    scene->fog_density = 0.003f;
    gr_set_camera(scene, gr_xyz(0.6, 2.7, 9.4), gr_xyz(0.9, 2.35, -1), 46, 0.5, 260);
}
