#include "scenes/builtin/props.h"
#include "scenes/mesh/grid.h"

#define LATHE(scene, name, profile, segments) \
    named(gr_shape_lathe(scene, profile, (int)(sizeof(profile) / sizeof *(profile)), segments), name)

static gr_mesh *named(gr_mesh *mesh, const char *name)
{
    mesh->name = name;
    return mesh;
}

gr_mesh *gr_prop_column(gr_scene *scene, double height)
{
    /* clang-format off */
    static const gr_profile_point profile[] = {
        {0, 0}, {1.5, 0}, {1.5, 0.3}, {1.3, 0.3}, {1.4, 0.42}, {1.4, 0.54}, {1.3, 0.66}, {1.12, 0.68},
        {1.03, 0.85}, {1, 1.1}, {0.99, 4}, {0.92, 7.5}, {0.82, 10.6}, {0.95, 10.65}, {0.95, 10.8},
        {0.82, 10.85}, {0.84, 11.15}, {1.05, 11.35}, {1.25, 11.55}, {1.3, 11.7}, {1.42, 11.7}, {1.42, 12}, {0, 12}};
    /* clang-format on */
    gr_mesh *mesh = gr_tile(LATHE(scene, "column", profile, 24), 1, 2.5);
    return gr_transform_mesh(mesh, gr_place(0, 0, 0, 0, height / 12));
}

gr_mesh *gr_prop_vase(gr_scene *scene)
{
    /* clang-format off */
    static const gr_profile_point profile[] = {
        {0, 0}, {0.17, 0}, {0.17, 0.03}, {0.135, 0.06}, {0.16, 0.12}, {0.22, 0.22}, {0.275, 0.34}, {0.31, 0.46},
        {0.32, 0.55}, {0.305, 0.63}, {0.265, 0.7}, {0.2, 0.755}, {0.145, 0.79}, {0.118, 0.83}, {0.112, 0.88},
        {0.13, 0.93}, {0.175, 0.975}, {0.19, 0.985}, {0.19, 1}, {0.15, 1}, {0.1, 0.93}, {0.08, 0.85}, {0, 0.85}};
    /* clang-format on */
    return LATHE(scene, "vase", profile, 32);
}

gr_mesh *gr_prop_bowl(gr_scene *scene)
{
    /* clang-format off */
    static const gr_profile_point profile[] = {
        {0, 0}, {0.42, 0}, {0.42, 0.05}, {0.26, 0.09}, {0.18, 0.15}, {0.16, 0.21}, {0.2, 0.27}, {0.42, 0.31},
        {0.64, 0.38}, {0.82, 0.49}, {0.93, 0.63}, {1, 0.65}, {1, 0.7}, {0.88, 0.7}, {0.77, 0.55}, {0.6, 0.45},
        {0.35, 0.39}, {0, 0.37}};
    /* clang-format on */
    return LATHE(scene, "bowl", profile, 40);
}

gr_mesh *gr_prop_pedestal(gr_scene *scene)
{
    /* clang-format off */
    static const gr_profile_point profile[] = {
        {0, 0}, {0.5, 0}, {0.5, 0.1}, {0.44, 0.1}, {0.43, 0.15}, {0.38, 0.19}, {0.35, 0.24}, {0.34, 0.3},
        {0.33, 0.75}, {0.345, 0.81}, {0.39, 0.87}, {0.42, 0.92}, {0.47, 0.92}, {0.47, 1}, {0, 1}};
    /* clang-format on */
    return LATHE(scene, "pedestal", profile, 32);
}

/* A flame shape, roughened by noise that wraps around it. */
static gr_dvec3 cypress_point(const void *user, double u, double v)
{
    (void)user;
    double around = 2 * GR_PI * fmod(u, 1);
    double radius =
        0.24 * v * sqrt(sqrt(1 - v)) * (1.5 - v) * (0.75 + 0.5 * gr_noise(9 * fmod(u, 1), 14 * v, 9, 3));
    return gr_xyz(-radius * gr_sin(around), 1 - v, -radius * gr_cos(around));
}

gr_mesh *gr_prop_cypress(gr_scene *scene)
{
    return gr_tile(named(gr_shape_patch(scene, 18, 28, cypress_point, NULL), "cypress"), 2, 4);
}

enum { ARCH_STEPS = 16, ARCH_POINTS = ARCH_STEPS + 3 };

/* Strip number `strip` of an arch's four: a row of cells between two lines, textured by a box mapping. */
static void add_strip(gr_mesh *mesh, int strip, const gr_dvec3 *top, double top_z, const gr_dvec3 *bottom,
                      double bottom_z)
{
    for (int i = 0; i + 1 < ARCH_POINTS; i++) {
        uint32_t first = 4 * (uint32_t)(strip * (ARCH_POINTS - 1) + i);
        for (int k = 0; k < 4; k++) {
            gr_dvec3 p = (k < 2 ? top : bottom)[i + k % 2];
            p.z = k < 2 ? top_z : bottom_z;
            mesh->vertices[first + (uint32_t)k].position = gr_to_vec3(p);
        }
        gr_join_grid(mesh, first, 1, 1);
    }
}

static void map_like_a_box(gr_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vertex *v = &mesh->vertices[i];
        gr_vec3 p = v->position;
        if (fabsf(v->normal.z) > 0.5f)
            v->uv = (gr_vec2){p.x, -p.y};
        else
            v->uv = (gr_vec2){p.z, fabsf(v->normal.y) > 0.7f ? p.x : -p.y};
    }
}

gr_mesh *gr_prop_arch(gr_scene *scene, double width, double height, double depth, double pier_width)
{
    /* Two lines from the left foot to the right one: the opening's edge, and the wall's. */
    gr_dvec3 inner[ARCH_POINTS], outer[ARCH_POINTS];
    double half = width / 2, radius = half - pier_width, spring = fmax(height - half, height / 100);
    for (int i = 0; i < ARCH_POINTS; i++) {
        double angle = GR_PI * gr_clamp(i - 1, 0, ARCH_STEPS) / ARCH_STEPS, x = -gr_cos(angle),
               y = gr_sin(angle);
        double reach = fmax(fabs(x), y), stands = i > 0 && i < ARCH_POINTS - 1;
        inner[i] = gr_xyz(radius * x, stands * (spring + radius * y), 0);
        outer[i] = gr_xyz(half * x / reach, stands * (spring + (height - spring) * y / reach), 0);
    }
    int cells = 4 * (ARCH_POINTS - 1);
    gr_mesh *mesh = gr_add_grids(scene, "arch", 1, 1, cells + 2);
    if (gr_scene_failed(scene))
        return mesh;
    double front = depth / 2;
    add_strip(mesh, 0, outer, front, inner, front);
    add_strip(mesh, 1, inner, front, inner, -front);
    add_strip(mesh, 2, inner, -front, outer, -front);
    add_strip(mesh, 3, outer, -front, outer, front);
    for (int foot = 0; foot < 2; foot++) {
        uint32_t first = 4 * (uint32_t)(cells + foot);
        double sides[2] = {foot ? radius : -half, foot ? half : -radius};
        for (uint32_t k = 0; k < 4; k++)
            mesh->vertices[first + k].position = gr_to_vec3(gr_xyz(sides[k % 2], 0, k < 2 ? front : -front));
        gr_join_grid(mesh, first, 1, 1);
    }
    map_like_a_box(gr_compute_normals(mesh));
    return gr_compute_tangents(mesh);
}

gr_object *gr_add_block(gr_scene *scene, const char *name, const gr_material *material, gr_dvec3 min,
                        gr_dvec3 max, double tile_size)
{
    gr_dvec3 size = gr_sub(max, min), center = gr_mix(min, max, 0.5);
    gr_mesh *mesh = gr_tile(gr_shape_box(scene, size.x, size.y, size.z), 1 / tile_size, 1 / tile_size);
    return gr_add_object(scene, name, mesh, material, gr_translation(center.x, center.y, center.z));
}

gr_material *gr_add_glazed(gr_scene *scene, const char *name, uint32_t srgb)
{
    gr_material *material = gr_add_material(scene, name, gr_hex(srgb));
    material->specular = 0.6f;
    material->power = 64;
    return material;
}

gr_material *gr_add_glass(gr_scene *scene, const char *name, gr_vec3 transmittance)
{
    gr_material *glass = gr_add_material(scene, name, transmittance);
    glass->transmittance = transmittance;
    glass->opacity = 0.45f;
    glass->specular = 0.9f;
    glass->power = 90;
    return glass;
}

/* Two courses of two slabs, each a shade of its own, with fine joints. */
static gr_dvec4 paint_slabs(const void *user, double u, double v)
{
    (void)user;
    double row = floor(2 * v), along = fmod(2 * u + 0.5 * row, 2), column = floor(along);
    double to_joint = 0.5 - fmax(fabs(along - column - 0.5), fabs(2 * v - row - 0.5));
    double shade =
        0.8 + 0.1 * gr_hash_unit((uint32_t)(2 * row + column) + 5) + 0.1 * gr_noise(16 * u, 16 * v, 16, 2);
    shade *= 0.62 + 0.38 * gr_smoothstep(0.004, 0.024, to_joint);
    return (gr_dvec4){shade, shade, shade, 1};
}

gr_material *gr_add_slabs(gr_scene *scene, const char *name, uint32_t srgb)
{
    gr_material *slabs = gr_add_material(scene, name, gr_hex(srgb));
    slabs->albedo_map = gr_paint_map(scene, name, 128, 128, paint_slabs, NULL);
    slabs->specular = 0.04f;
    return slabs;
}

void gr_add_lamp(gr_scene *scene, gr_dvec3 position, double radius, gr_vec3 color, double range)
{
    double brightest = (double)fmaxf(fmaxf(color.x, color.y), fmaxf(color.z, 1e-6f));
    gr_material *glow =
        gr_add_material(scene, "lamp", gr_to_vec3(gr_scale(gr_to_dvec3(color), 0.99 / brightest)));
    glow->emissive = 0.5f;
    gr_dmat4 place = gr_translation(position.x, position.y, position.z);
    gr_add_object(scene, "lamp", gr_shape_sphere(scene, radius, 16), glow, place)->casts_shadow = false;
    gr_add_point_light(scene, position, color, range);
}
