/* Surfaces of revolution, and the knot. */
#include "scenes/mesh/grid.h"

/* A profile's point and its normal, both as (radius, y, 0). */
typedef struct ring {
    gr_dvec3 point, normal;
    double v;
} ring;

/* The angle of step i of a whole turn. The last step repeats the first, so that seams weld exactly. */
static double turn(int i, int steps)
{
    return i == steps ? 0 : 2 * GR_PI * i / steps;
}

static bool has_enough(gr_scene *scene, const char *name, int segments)
{
    if (segments < 3)
        gr_scene_fail(scene, GR_ERROR_ARGUMENT, "a %s needs at least 3 segments and sides, not %d", name,
                      segments);
    return !gr_scene_failed(scene);
}

/* Rings run from the top down. The seam is at the back, on -Z. */
static gr_mesh *revolve(gr_scene *scene, const char *name, const ring *rings, int count, int segments)
{
    has_enough(scene, name, segments);
    gr_mesh *mesh = gr_add_grids(scene, name, segments, count - 1, 1);
    if (gr_scene_failed(scene) || !rings)
        return mesh;
    for (int column = 0; column <= segments; column++) {
        gr_dvec3 out = {-gr_sin(turn(column, segments)), 0, -gr_cos(turn(column, segments))};
        for (int row = 0; row < count; row++) {
            const ring *r = &rings[row];
            mesh->vertices[row * (segments + 1) + column] =
                gr_grid_vertex(gr_along(gr_xyz(0, r->point.y, 0), out, r->point.x),
                               gr_along(gr_xyz(0, r->normal.y, 0), out, r->normal.x),
                               gr_xyz(out.z, 0, -out.x), (double)column / segments, r->v);
        }
    }
    gr_join_grid(mesh, 0, segments, count - 1);
    return mesh;
}

/* Room for count rings, or NULL if the mesh could not be made. */
static ring *add_rings(gr_scene *scene, const char *name, int count, int segments)
{
    if ((double)count * segments > GR_MAX_MESH_TRIANGLES / 2.0)
        gr_scene_fail(scene, GR_ERROR_LIMIT, "a %s of %d segments has more than %d triangles", name, segments,
                      GR_MAX_MESH_TRIANGLES);
    return has_enough(scene, name, segments) ? gr_scene_alloc(scene, (size_t)count, sizeof(ring)) : NULL;
}

static gr_dvec3 profile_step(const gr_profile_point *profile, int i)
{
    return gr_xyz(profile[i + 1].radius - profile[i].radius, profile[i + 1].y - profile[i].y, 0);
}

static gr_dvec3 step_normal(const gr_profile_point *profile, int i)
{
    gr_dvec3 step = gr_normalize(profile_step(profile, i));
    return gr_xyz(step.y, -step.x, 0);
}

/* At either end, a profile on the axis goes on as its own mirror image. */
static gr_dvec3 normal_beyond(gr_dvec3 normal, double radius)
{
    return radius == 0 ? gr_xyz(-normal.x, normal.y, 0) : normal;
}

static gr_mesh *lathe(gr_scene *scene, const char *name, const gr_profile_point *profile, int count,
                      int segments)
{
    const double crease_cosine = 0.766; /* 40 degrees */
    ring *rings = add_rings(scene, name, count < 2 ? 0 : 2 * count, segments);
    int used = 0;
    double length = 0;
    for (int i = count - 1; rings && count >= 2 && i >= 0; i--) {
        bool top = i == count - 1, bottom = i == 0;
        gr_dvec3 point = {profile[i].radius, profile[i].y, 0};
        gr_dvec3 above = step_normal(profile, top ? i - 1 : i),
                 below = step_normal(profile, bottom ? 0 : i - 1);
        above = top ? normal_beyond(above, point.x) : above;
        below = bottom ? normal_beyond(below, point.x) : below;
        length += top ? 0 : gr_length(profile_step(profile, i));
        if (gr_dot(above, below) > crease_cosine) {
            rings[used++] = (ring){point, gr_normalize(gr_add(above, below)), length};
            continue;
        }
        if (!top)
            rings[used++] = (ring){point, above, length};
        if (!bottom)
            rings[used++] = (ring){point, below, length};
    }
    for (int i = 0; i < used; i++)
        rings[i].v /= length;
    return revolve(scene, name, rings, used, segments);
}

gr_mesh *gr_shape_lathe(gr_scene *scene, const gr_profile_point *profile, int count, int segments)
{
    return lathe(scene, "lathe", profile, count, segments);
}

gr_mesh *gr_shape_cylinder(gr_scene *scene, double radius, double height, int segments)
{
    gr_profile_point profile[] = {
        {0, -height / 2}, {radius, -height / 2}, {radius, height / 2}, {0, height / 2}};
    return lathe(scene, "cylinder", profile, 4, segments);
}

gr_mesh *gr_shape_cone(gr_scene *scene, double radius, double height, int segments)
{
    /* The tip has no one normal, so its triangles shade in streaks. Rings keep them small. */
    enum { RINGS = 10 };
    gr_profile_point profile[RINGS + 2] = {{0, -height / 2}};
    for (int i = 0; i <= RINGS; i++) {
        double share = (double)((RINGS - i) * (RINGS - i)) / (RINGS * RINGS);
        profile[i + 1] = (gr_profile_point){share * radius, (0.5 - share) * height};
    }
    return lathe(scene, "cone", profile, RINGS + 2, segments);
}

gr_mesh *gr_shape_sphere(gr_scene *scene, double radius, int segments)
{
    int rows = segments - segments / 2;
    ring *rings = add_rings(scene, "sphere", rows + 1, segments);
    for (int i = 0; rings && i <= rows; i++) {
        gr_dvec3 normal = {gr_sin(turn(i, rows) / 2), gr_cos(turn(i, 2 * rows)), 0};
        rings[i] = (ring){gr_scale(normal, radius), normal, (double)i / rows};
    }
    return revolve(scene, "sphere", rings, rows + 1, segments);
}

gr_mesh *gr_shape_torus(gr_scene *scene, double radius, double tube_radius, int segments, int sides)
{
    ring *rings = has_enough(scene, "torus", sides) ? add_rings(scene, "torus", sides + 1, segments) : NULL;
    for (int i = 0; rings && i <= sides; i++) {
        gr_dvec3 normal = {-gr_cos(turn(i, sides)), gr_sin(turn(i, sides)), 0};
        rings[i] = (ring){gr_along(gr_xyz(radius, 0, 0), normal, tube_radius), normal, (double)i / sides};
    }
    return revolve(scene, "torus", rings, sides + 1, segments);
}

gr_mesh *gr_shape_knot(gr_scene *scene, double radius, double tube_radius, int p, int q, int segments,
                       int sides)
{
    has_enough(scene, "knot", segments < sides ? segments : sides);
    gr_mesh *mesh = gr_add_grids(scene, "knot", segments, sides, 1);
    if (gr_scene_failed(scene))
        return mesh;
    /* The tube follows a curve on a torus of radii 2 and 1, whose normal keeps it from twisting. */
    double scale = (radius - tube_radius) / 3;
    for (int column = 0; column <= segments; column++) {
        double around = p * turn(column, segments), through = q * turn(column, segments);
        double sine = gr_sin(through), cosine = gr_cos(through);
        gr_dvec3 spoke = {gr_sin(around), gr_cos(around), 0}, axis = {0, 0, 1};
        gr_dvec3 out = gr_along(gr_scale(spoke, cosine), axis, sine);
        gr_dvec3 center = gr_scale(gr_along(out, spoke, 2), scale);
        gr_dvec3 ahead = gr_normalize(gr_along(gr_scale(gr_cross(spoke, axis), p * (2 + cosine)),
                                               gr_along(gr_scale(axis, cosine), spoke, -sine), q));
        gr_dvec3 aside = gr_cross(ahead, out);
        for (int row = 0; row <= sides; row++) {
            gr_dvec3 normal =
                gr_along(gr_scale(out, gr_cos(turn(row, sides))), aside, gr_sin(turn(row, sides)));
            mesh->vertices[row * (segments + 1) + column] =
                gr_grid_vertex(gr_along(center, normal, tube_radius), normal, ahead,
                               (double)column / segments, (double)row / sides);
        }
    }
    gr_join_grid(mesh, 0, segments, sides);
    return mesh;
}
