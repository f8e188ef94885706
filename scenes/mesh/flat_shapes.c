/* Patches, planes and boxes. */
#include "scenes/mesh/grid.h"

gr_mesh *gr_add_grids(gr_scene *scene, const char *name, int columns, int rows, int count)
{
    if (columns < 1 || rows < 1)
        gr_scene_fail(scene, GR_ERROR_ARGUMENT, "a %s cannot have %d by %d cells", name, columns, rows);
    size_t across = (size_t)columns, down = (size_t)rows;
    gr_mesh *mesh = gr_add_mesh(scene, name, (across + 1) * (down + 1) * (size_t)count,
                                6 * across * down * (size_t)count);
    mesh->index_count = 0;
    return mesh;
}

static bool coincide(const gr_mesh *mesh, uint32_t a, uint32_t b)
{
    gr_vec3 p = mesh->vertices[a].position, q = mesh->vertices[b].position;
    return p.x == q.x && p.y == q.y && p.z == q.z;
}

static void join(gr_mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    if (coincide(mesh, a, b) || coincide(mesh, b, c) || coincide(mesh, c, a))
        return;
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

void gr_join_grid(gr_mesh *mesh, uint32_t first_vertex, int columns, int rows)
{
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            uint32_t top = first_vertex + (uint32_t)(row * (columns + 1) + column);
            uint32_t bottom = top + (uint32_t)columns + 1;
            join(mesh, top, bottom, bottom + 1);
            join(mesh, top, bottom + 1, top + 1);
        }
}

gr_vertex gr_grid_vertex(gr_dvec3 position, gr_dvec3 normal, gr_dvec3 tangent, double u, double v)
{
    return (gr_vertex){
        gr_to_vec3(position), gr_to_vec3(normal), {(float)u, (float)v}, gr_to_vec4(gr_with_w(tangent, -1))};
}

static gr_mesh *add_patch(gr_scene *scene, const char *name, int columns, int rows, gr_patch *patch,
                          const void *user)
{
    gr_mesh *mesh = gr_add_grids(scene, name, columns, rows, 1);
    if (gr_scene_failed(scene))
        return mesh;
    gr_vertex *vertex = mesh->vertices;
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++) {
            double u = (double)column / columns, v = (double)row / rows;
            *vertex++ = (gr_vertex){.position = gr_to_vec3(patch(user, u, v)), .uv = {(float)u, (float)v}};
        }
    gr_join_grid(mesh, 0, columns, rows);
    return gr_compute_tangents(gr_compute_normals(mesh));
}

gr_mesh *gr_shape_patch(gr_scene *scene, int columns, int rows, gr_patch *patch, const void *user)
{
    return add_patch(scene, "patch", columns, rows, patch, user);
}

typedef struct terrain {
    double size_x, size_z;
    gr_height_field *height;
    const void *user;
} terrain;

static gr_dvec3 terrain_point(const void *user, double u, double v)
{
    const terrain *land = user;
    double x = (u - 0.5) * land->size_x, z = (v - 0.5) * land->size_z;
    return gr_xyz(x, land->height ? land->height(land->user, x, z) : 0, z);
}

gr_mesh *gr_shape_terrain(gr_scene *scene, double size_x, double size_z, int cells, gr_height_field *height,
                          const void *user)
{
    terrain land = {size_x, size_z, height, user};
    return gr_tile(add_patch(scene, height ? "terrain" : "plane", cells, cells, terrain_point, &land), size_x,
                   size_z);
}

gr_mesh *gr_shape_plane(gr_scene *scene, double size_x, double size_z, int cells)
{
    return gr_shape_terrain(scene, size_x, size_z, cells, NULL, NULL);
}

static gr_dvec3 quad_corner(const void *user, double u, double v)
{
    const gr_dvec3 *corners = user;
    return corners[(u > 0) + 2 * (v > 0)];
}

gr_mesh *gr_shape_quad(gr_scene *scene, gr_dvec3 a, gr_dvec3 b, gr_dvec3 c, gr_dvec3 d)
{
    return add_patch(scene, "quad", 1, 1, quad_corner, (gr_dvec3[]){d, c, a, b});
}

gr_mesh *gr_shape_triangles(gr_scene *scene, const gr_dvec3 *corners, int triangle_count)
{
    gr_mesh *mesh = gr_add_mesh(scene, "triangles", 3 * (size_t)triangle_count, 3 * (size_t)triangle_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i].position = gr_to_vec3(corners[i]);
        mesh->indices[i] = i;
    }
    mesh->has_uv = false;
    return gr_compute_tangents(gr_compute_normals(mesh));
}

enum { BEVEL_STEPS = 2 }; /* on each face, so twice as many around an edge */

/* Where grid line i of cells + 1 lies across a face: the lines crowd into the two bevels. */
static double grid_line(double half, double radius, int i, int cells)
{
    static const double inset[BEVEL_STEPS + 1] = {0, 0.585786, 1}; /* 1 - tan(45, 22.5 and 0 degrees) */
    return 2 * i < cells ? radius * inset[i] - half : half - radius * inset[cells - i];
}

/* Each face of the plain box is pulled in to lie at radius from a smaller box. */
static void add_box_face(gr_mesh *mesh, int face, gr_dvec3 half, double radius, int cells)
{
    static const gr_dvec3 outward[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    static const gr_dvec3 rightward[6] = {{0, 0, -1}, {0, 0, 1}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}, {-1, 0, 0}};
    gr_dvec3 out = outward[face], right = rightward[face], down = gr_cross(right, out);
    gr_dvec3 inner = gr_sub(half, gr_xyz(radius, radius, radius));
    double half_u = fabs(gr_dot(half, right)), half_v = fabs(gr_dot(half, down));
    uint32_t first = (uint32_t)(face * (cells + 1) * (cells + 1));
    gr_vertex *vertex = mesh->vertices + first;
    for (int row = 0; row <= cells; row++)
        for (int column = 0; column <= cells; column++) {
            double u = grid_line(half_u, radius, column, cells), v = grid_line(half_v, radius, row, cells);
            gr_dvec3 p = gr_along(gr_along(gr_scale(out, fabs(gr_dot(half, out))), right, u), down, v);
            gr_dvec3 core = {gr_clamp(p.x, -inner.x, inner.x), gr_clamp(p.y, -inner.y, inner.y),
                             gr_clamp(p.z, -inner.z, inner.z)};
            gr_dvec3 normal = radius > 0 ? gr_normalize(gr_sub(p, core)) : out;
            gr_dvec3 tangent = gr_normalize(gr_along(right, normal, -gr_dot(right, normal)));
            *vertex++ =
                gr_grid_vertex(gr_along(core, normal, radius), normal, tangent, u + half_u, v + half_v);
        }
    gr_join_grid(mesh, first, cells, cells);
}

gr_mesh *gr_shape_rounded_box(gr_scene *scene, double size_x, double size_y, double size_z, double radius)
{
    gr_dvec3 half = {size_x / 2, size_y / 2, size_z / 2};
    radius = gr_clamp(radius, 0, fmin(half.x, fmin(half.y, half.z)));
    int cells = radius > 0 ? 2 * BEVEL_STEPS + 1 : 1;
    gr_mesh *mesh = gr_add_grids(scene, radius > 0 ? "rounded box" : "box", cells, cells, 6);
    for (int face = 0; face < 6 && !gr_scene_failed(scene); face++)
        add_box_face(mesh, face, half, radius, cells);
    return mesh;
}

gr_mesh *gr_shape_box(gr_scene *scene, double size_x, double size_y, double size_z)
{
    return gr_shape_rounded_box(scene, size_x, size_y, size_z, 0);
}
