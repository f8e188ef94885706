#include "techniques/ambient-aperture/subdivide.h"

/* Triangles end up about this share of the scene's diagonal across, within a budget for the scene. */
#define SPACING (1.0 / 200)
#define TRIANGLE_BUDGET 200000.0

/* With whole weights the products are exact, so triangles that share an edge agree on its points. */
static float blend(float a, float b, float c, const int weights[3])
{
    double sum = (double)a * weights[0] + (double)b * weights[1] + (double)c * weights[2];
    return (float)(sum / (weights[0] + weights[1] + weights[2]));
}

static gr_vertex blend_vertices(const gr_vertex *a, const gr_vertex *b, const gr_vertex *c,
                                const int weights[3])
{
#define BLEND(field) blend(a->field, b->field, c->field, weights)
    gr_dvec3 normal = gr_normalize(gr_to_dvec3((gr_vec3){BLEND(normal.x), BLEND(normal.y), BLEND(normal.z)}));
    gr_dvec3 tangent = gr_to_dvec3((gr_vec3){BLEND(tangent.x), BLEND(tangent.y), BLEND(tangent.z)});
    gr_vertex v = {.position = {BLEND(position.x), BLEND(position.y), BLEND(position.z)},
                   .uv = {BLEND(uv.x), BLEND(uv.y)}};
#undef BLEND
    normal = gr_length(normal) > 0 ? normal : gr_to_dvec3(a->normal);
    tangent = gr_along(tangent, normal, -gr_dot(tangent, normal));
    tangent = gr_length(tangent) > 1e-3 ? gr_normalize(tangent) : gr_perpendicular(normal);
    v.normal = gr_to_vec3(normal);
    v.tangent = gr_to_vec4(gr_with_w(tangent, (double)a->tangent.w));
    return v;
}

static uint32_t *add_triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c)
{
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
    return indices + 3;
}

/* Cuts every edge into the same number of parts, which leaves no cracks. */
static const gr_mesh *subdivide(gr_scene *scene, const gr_mesh *coarse, int parts)
{
    size_t points = (size_t)(parts + 1) * (size_t)(parts + 2) / 2;
    gr_mesh *fine = gr_add_mesh(scene, coarse->name, coarse->index_count / 3 * points,
                                (size_t)coarse->index_count * (size_t)(parts * parts));
    fine->has_uv = coarse->has_uv;
    uint32_t next = 0, *indices = fine->indices;
    for (const uint32_t *corner = coarse->indices; next < fine->vertex_count; corner += 3) {
        for (int row = 0; row <= parts; row++) {
            for (int column = 0; column <= row; column++, next++) {
                const gr_vertex *from = coarse->vertices;
                int weights[3] = {parts - row, row - column, column};
                fine->vertices[next] =
                    blend_vertices(from + corner[0], from + corner[1], from + corner[2], weights);
                uint32_t above = next - (uint32_t)row;
                if (column > 0)
                    indices = add_triangle(indices, above - 1, next - 1, next);
                if (column > 0 && column < row)
                    indices = add_triangle(indices, above - 1, next, above);
            }
        }
    }
    return fine;
}

static double world_area(const gr_object *object)
{
    double area = 0;
    for (uint32_t i = 0; i < object->mesh->index_count; i += 3) {
        gr_dvec3 p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] = gr_transform_point(
                object->transform,
                gr_to_dvec3(object->mesh->vertices[object->mesh->indices[i + k]].position));
        area += gr_length(gr_cross(gr_sub(p[1], p[0]), gr_sub(p[2], p[0]))) / 2;
    }
    return area;
}

void gr_subdivide_coarse_objects(gr_scene *scene)
{
    gr_object *end = scene->objects + scene->object_count;
    double spacing = SPACING * gr_bounds_diagonal(scene->bounds), total = 0;
    for (const gr_object *object = scene->objects; object < end; object++)
        total += world_area(object);
    double wanted_area = fmax(spacing * spacing / 2, total / TRIANGLE_BUDGET);
    for (gr_object *object = scene->objects; object < end; object++) {
        double mean_area = 3 * world_area(object) / object->mesh->index_count;
        int parts = (int)gr_clamp(sqrt(mean_area / wanted_area), 1, 256);
        if (parts > 1)
            object->mesh = subdivide(scene, object->mesh, parts);
    }
}
