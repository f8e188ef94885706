#include "techniques/ao-bake/pieces.h"
#include <stdlib.h>

/* Overlap is found on a grid of probes in each texel. A fold that covers under half a texel blurs no more
 * than the texel itself does, so it takes that many probes, or a hundredth of all that are covered. */
enum { PROBES = 4, TEXEL_PROBES = PROBES * PROBES };

/* Smaller pieces are slivers that rounding leaves where an edge runs along a texel border. */
#define LEAST_AREA 1e-9

typedef struct polygon {
    gr_dvec3 points[16]; /* in texels */
    int count;
} polygon;

typedef struct probes {
    uint16_t covered, twice;
} probes;

typedef struct triangle {
    gr_dvec3 texels[3], positions[3], normals[3], face_normal;
    double inverse_area; /* of the parallelogram, in texels, with its sign */
    uint32_t chart;
} triangle;

typedef struct cutter {
    gr_pieces *pieces;
    probes *texels;
    int size;
    size_t covered, twice;
    int overlap_texel; /* the latest that has one */
    bool half_a_texel_overlaps;
} cutter;

/* The part where a x + b y + c >= 0. */
static polygon clip(const polygon *whole, double a, double b, double c)
{
    polygon kept;
    kept.count = 0;
    for (int i = 0; i < whole->count; i++) {
        gr_dvec3 p = whole->points[i], q = whole->points[(i + 1) % whole->count];
        double from = a * p.x + b * p.y + c, to = a * q.x + b * q.y + c;
        if (from >= 0)
            kept.points[kept.count++] = p;
        if (from * to < 0)
            kept.points[kept.count++] = gr_mix(p, q, from / (from - to));
    }
    return kept;
}

/* The part within one row or column, whose unit axis is (a, b). */
static polygon clip_to_band(const polygon *whole, double a, double b, int band)
{
    polygon beyond = clip(whole, a, b, -band);
    return clip(&beyond, -a, -b, band + 1);
}

static gr_bounds bounds_of(const polygon *p)
{
    gr_bounds bounds = gr_no_bounds();
    for (int i = 0; i < p->count; i++)
        bounds = gr_bounds_with(bounds, p->points[i]);
    return bounds;
}

static gr_dvec3 barycentric(const triangle *t, gr_dvec3 point)
{
    gr_dvec3 a = gr_sub(t->texels[0], point), b = gr_sub(t->texels[1], point),
             c = gr_sub(t->texels[2], point);
    return gr_scale(gr_xyz(gr_cross(b, c).z, gr_cross(c, a).z, gr_cross(a, b).z), t->inverse_area);
}

static gr_dvec3 interpolate(const gr_dvec3 values[3], gr_dvec3 weights)
{
    return gr_along(gr_along(gr_scale(values[0], weights.x), values[1], weights.y), values[2], weights.z);
}

static void probe_texel(cutter *c, const triangle *t, int x, int y)
{
    probes *texel = &c->texels[y * c->size + x];
    for (int i = 0; i < TEXEL_PROBES; i++) {
        int column = i % PROBES, row = i / PROBES;
        gr_dvec3 w = barycentric(t, gr_xyz(x + (column + 0.5) / PROBES, y + (row + 0.5) / PROBES, 0));
        uint16_t bit = (uint16_t)(1U << i);
        if (w.x < 1e-9 || w.y < 1e-9 || w.z < 1e-9 || texel->twice & bit)
            continue;
        if (texel->covered & bit) {
            texel->twice |= bit;
            c->twice++;
            c->overlap_texel = y * c->size + x;
            c->half_a_texel_overlaps |= 2 * __builtin_popcount(texel->twice) > TEXEL_PROBES;
        } else {
            texel->covered |= bit;
            c->covered++;
        }
    }
}

static bool add_piece(cutter *c, const triangle *t, const polygon *p, int x, int y)
{
    double area = 0;
    gr_dvec3 moment = {0};
    for (int i = 2; i < p->count; i++) {
        gr_dvec3 a = p->points[0], b = p->points[i - 1], d = p->points[i];
        double part = fabs(gr_cross(gr_sub(b, a), gr_sub(d, a)).z) / 2;
        area += part;
        moment = gr_along(moment, gr_add(gr_add(a, b), d), part / 3);
    }
    if (area < LEAST_AREA)
        return true;
    probe_texel(c, t, x, y);
    gr_pieces *list = c->pieces;
    if (list->count == list->capacity) {
        list->capacity = 2 * list->count + 1024;
        gr_piece *grown = realloc(list->items, list->capacity * sizeof *grown);
        if (!grown)
            return false;
        list->items = grown;
    }
    gr_dvec3 weights = barycentric(t, gr_scale(moment, 1 / area));
    gr_dvec3 normal = gr_normalize(interpolate(t->normals, weights));
    list->items[list->count++] = (gr_piece){
        .position = gr_to_vec3(interpolate(t->positions, weights)),
        .normal = gr_to_vec3(gr_dot(normal, t->face_normal) > 0 ? normal : t->face_normal),
        .face_normal = gr_to_vec3(t->face_normal),
        .area = (float)area,
        .texel = (uint32_t)(y * c->size + x),
        .chart = t->chart,
    };
    return true;
}

static bool cut_triangle(cutter *c, triangle *t)
{
    const gr_dvec3 *p = t->positions, *q = t->texels;
    double area = gr_cross(gr_sub(q[1], q[0]), gr_sub(q[2], q[0])).z;
    t->face_normal = gr_normalize(gr_cross(gr_sub(p[1], p[0]), gr_sub(p[2], p[0])));
    if (area == 0 || gr_length(t->face_normal) == 0)
        return true;
    t->inverse_area = 1 / area;
    polygon whole = {{q[0], q[1], q[2]}, 3};
    gr_bounds rows = bounds_of(&whole);
    for (int y = (int)gr_clamp(rows.min.y, 0, c->size); y < c->size && y < rows.max.y; y++) {
        polygon row = clip_to_band(&whole, 0, 1, y);
        gr_bounds columns = bounds_of(&row);
        for (int x = (int)gr_clamp(columns.min.x, 0, c->size); x < c->size && x < columns.max.x; x++) {
            polygon piece = clip_to_band(&row, 1, 0, x);
            if (!add_piece(c, t, &piece, x, y))
                return false;
        }
    }
    return true;
}

static bool cut_object(cutter *c, const gr_object *object, const gr_atlas_vertex *vertices, gr_error *err)
{
    const gr_mesh *mesh = object->mesh;
    gr_dmat4 normal_matrix = gr_normal_matrix(object->transform);
    for (uint32_t i = 0; i < mesh->index_count && !c->half_a_texel_overlaps; i += 3) {
        triangle t = {.chart = vertices[mesh->indices[i]].chart};
        for (uint32_t k = 0; k < 3; k++) {
            const gr_vertex *vertex = &mesh->vertices[mesh->indices[i + k]];
            gr_vec2 uv = vertices[mesh->indices[i + k]].uv;
            t.texels[k] = gr_xyz((double)uv.x * c->size, (double)uv.y * c->size, 0);
            t.positions[k] = gr_transform_point(object->transform, gr_to_dvec3(vertex->position));
            t.normals[k] = gr_normalize(gr_transform_direction(normal_matrix, gr_to_dvec3(vertex->normal)));
        }
        if (!cut_triangle(c, &t))
            return gr_fail(err, GR_ERROR_MEMORY, "no memory for the samples of \"%s\"", object->name);
    }
    if (!c->half_a_texel_overlaps && 100 * c->twice <= c->covered)
        return true;
    return gr_fail(err, GR_ERROR_SCENE,
                   "the UVs of \"%s\" overlap, as in texel (%d, %d) of %dx%d, so two places would share one "
                   "occlusion value: unwrap it with no mirrored or stacked charts",
                   object->name, c->overlap_texel % c->size, c->overlap_texel / c->size, c->size, c->size);
}

bool gr_cut_pieces(gr_pieces *pieces, const gr_atlas *atlas, const gr_atlas_vertex *vertices, gr_error *err)
{
    cutter c = {pieces, calloc((size_t)atlas->size * (size_t)atlas->size, sizeof(probes)), atlas->size};
    if (!c.texels)
        return gr_fail(err, GR_ERROR_MEMORY, "no memory for an occlusion map of %dx%d", c.size, c.size);
    bool ok = true;
    for (int i = 0; ok && i < atlas->object_count; vertices += atlas->objects[i++]->mesh->vertex_count)
        ok = cut_object(&c, atlas->objects[i], vertices, err);
    free(c.texels);
    return ok;
}

bool gr_keep_largest_pieces(gr_pieces *pieces, size_t texel_count, gr_error *err)
{
    float *largest = calloc(texel_count, sizeof *largest);
    if (!largest)
        return gr_fail(err, GR_ERROR_MEMORY, "no memory to choose among %zu samples", pieces->count);
    const gr_piece *end = pieces->items + pieces->count;
    for (const gr_piece *piece = pieces->items; piece < end; piece++)
        largest[piece->texel] = fmaxf(largest[piece->texel], piece->area);
    pieces->count = 0;
    for (const gr_piece *piece = pieces->items; piece < end; piece++) {
        if (piece->area == largest[piece->texel]) {
            largest[piece->texel] = 0;
            pieces->items[pieces->count++] = *piece;
        }
    }
    free(largest);
    return true;
}
