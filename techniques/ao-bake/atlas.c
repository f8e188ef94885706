#include "techniques/ao-bake/atlas.h"
#include <stdlib.h>

enum { GAP_TEXELS = 2 };

/* How far uvs may stray past 0 to 1, as careless unwraps do, and still not be taken for tiling. */
#define UV_STRAY 0.125

typedef struct chart {
    gr_bounds uv;
    gr_dvec3 area_vector;
    double uv_area, length_u, length_v; /* the lengths are per unit of uv, times uv_area */
    double extent[2];                   /* in the world, the longer first */
    bool turned;                        /* v is the longer, and so runs across the map */
    uint32_t id;
    int x, y, width, height; /* in texels */
} chart;

size_t gr_atlas_vertex_count(const gr_atlas *atlas)
{
    size_t count = 0;
    for (int i = 0; i < atlas->object_count; i++)
        count += atlas->objects[i]->mesh->vertex_count;
    return count;
}

static uint32_t find_root(gr_atlas_vertex *vertices, uint32_t v)
{
    while (vertices[v].chart != v)
        v = vertices[v].chart = vertices[vertices[v].chart].chart;
    return v;
}

/* Copies a mesh's uvs and numbers its charts from `next` up. Returns the next free number. */
static uint32_t find_charts(gr_atlas_vertex *vertices, const gr_mesh *mesh, uint32_t next)
{
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        vertices[v] = (gr_atlas_vertex){mesh->vertices[v].uv, v};
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t a = find_root(vertices, mesh->indices[i]), b = find_root(vertices, mesh->indices[i - i % 3]);
        vertices[a > b ? a : b].chart = a > b ? b : a;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) /* a parent is earlier, and so already numbered */
        vertices[v].chart = vertices[v].chart == v ? next++ : vertices[vertices[v].chart].chart;
    return next;
}

static gr_dvec3 flat(gr_vec2 uv)
{
    return gr_xyz((double)uv.x, (double)uv.y, 0);
}

static gr_dvec3 world_position(const gr_object *object, uint32_t vertex)
{
    return gr_transform_point(object->transform, gr_to_dvec3(object->mesh->vertices[vertex].position));
}

/* A triangle's two edges from its first corner, in the world and in uv. */
typedef struct edges {
    gr_dvec3 world[2], uv[2];
} edges;

static edges edges_of(const gr_object *object, const gr_atlas_vertex *vertices, const uint32_t *corners)
{
    edges e;
    for (int k = 0; k < 2; k++) {
        e.world[k] = gr_sub(world_position(object, corners[k + 1]), world_position(object, corners[0]));
        e.uv[k] = gr_sub(flat(vertices[corners[k + 1]].uv), flat(vertices[corners[0]].uv));
    }
    return e;
}

static double unmapped_share(const gr_object *object, const gr_atlas_vertex *vertices)
{
    double total = 0, unmapped = 0;
    for (uint32_t i = 0; i < object->mesh->index_count; i += 3) {
        edges e = edges_of(object, vertices, object->mesh->indices + i);
        double area = gr_length(gr_cross(e.world[0], e.world[1]));
        total += area;
        unmapped += gr_cross(e.uv[0], e.uv[1]).z == 0 ? area : 0;
    }
    return total > 0 ? unmapped / total : 0;
}

bool gr_keep_uvs(gr_atlas_vertex *vertices, const gr_atlas *atlas, gr_error *err)
{
    const gr_object *object = atlas->objects[0];
    const gr_mesh *mesh = object->mesh;
    if (!mesh->has_uv)
        return gr_fail(err, GR_ERROR_SCENE, "\"%s\" has no UVs, and an occlusion bake needs them: unwrap it",
                       object->name);
    find_charts(vertices, mesh, 0);
    gr_bounds range = {{0, 0, 0}, {1, 1, 0}};
    for (uint32_t i = 0; i < mesh->index_count; i++)
        range = gr_bounds_with(range, flat(vertices[mesh->indices[i]].uv));
    double low = fmin(range.min.x, range.min.y), high = fmax(range.max.x, range.max.y);
    if (low < -UV_STRAY || high > 1 + UV_STRAY)
        return gr_fail(
            err, GR_ERROR_SCENE,
            "\"%s\" has UVs out of range, from %g to %g: an occlusion map cannot tile, so unwrap it "
            "within 0 to 1",
            object->name, low, high);
    double unmapped = unmapped_share(object, vertices);
    if (unmapped > 0.001)
        return gr_fail(err, GR_ERROR_SCENE,
                       "%.3g%% of the surface of \"%s\" has no area in its UVs, so no texel can hold its "
                       "occlusion: unwrap every face",
                       100 * unmapped, object->name);
    for (gr_atlas_vertex *v = vertices; v < vertices + mesh->vertex_count; v++) {
        gr_dvec3 from = gr_sub(flat(v->uv), range.min), span = gr_sub(range.max, range.min);
        v->uv = (gr_vec2){(float)(from.x / span.x), (float)(from.y / span.y)};
    }
    return true;
}

/* Gives a mesh that has no uvs some, by looking at each chart along its mean normal. */
static void project_charts(chart *charts, gr_atlas_vertex *vertices, const gr_object *object)
{
    const gr_mesh *mesh = object->mesh;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        edges e = edges_of(object, vertices, mesh->indices + i);
        chart *c = &charts[vertices[mesh->indices[i]].chart];
        c->area_vector = gr_add(c->area_vector, gr_cross(e.world[0], e.world[1]));
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        gr_dvec3 normal = gr_normalize(charts[vertices[v].chart].area_vector),
                 across = gr_perpendicular(normal);
        gr_dvec3 p = world_position(object, v);
        vertices[v].uv = (gr_vec2){(float)gr_dot(p, across), (float)gr_dot(p, gr_cross(normal, across))};
    }
}

static void measure_charts(chart *charts, const gr_atlas_vertex *vertices, const gr_object *object)
{
    const gr_mesh *mesh = object->mesh;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        charts[vertices[v].chart].uv = gr_bounds_with(charts[vertices[v].chart].uv, flat(vertices[v].uv));
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        edges e = edges_of(object, vertices, mesh->indices + i);
        chart *c = &charts[vertices[mesh->indices[i]].chart];
        c->uv_area += fabs(gr_cross(e.uv[0], e.uv[1]).z);
        c->length_u += gr_length(gr_along(gr_scale(e.world[0], e.uv[1].y), e.world[1], -e.uv[0].y));
        c->length_v += gr_length(gr_along(gr_scale(e.world[1], e.uv[0].x), e.world[0], -e.uv[1].x));
    }
}

static void set_extent(chart *c)
{
    gr_dvec3 span = gr_scale(gr_sub(c->uv.max, c->uv.min), c->uv_area > 0 ? 1 / c->uv_area : 0);
    double along_u = span.x * c->length_u, along_v = span.y * c->length_v;
    c->turned = along_v > along_u;
    c->extent[0] = fmax(along_u, along_v);
    c->extent[1] = fmin(along_u, along_v);
}

static int by_id(const void *a, const void *b)
{
    uint32_t first = ((const chart *)a)->id, second = ((const chart *)b)->id;
    return (first > second) - (first < second);
}

static int tallest_first(const void *a, const void *b)
{
    double first = ((const chart *)a)->extent[1], second = ((const chart *)b)->extent[1];
    return first != second ? (first < second) - (first > second) : by_id(a, b);
}

/* Puts each chart on the first shelf with room. One too long for the map is squeezed. */
static bool place_charts(chart *charts, size_t count, int size, double texels_per_unit)
{
    struct {
        int y, used;
    } shelves[GR_MAX_SIZE / (1 + GAP_TEXELS) + 1];
    int shelf_count = 0, bottom = 0;
    for (chart *c = charts; c < charts + count; c++) {
        c->width = (int)gr_clamp(ceil(c->extent[0] * texels_per_unit), 1, size - GAP_TEXELS);
        c->height = (int)gr_clamp(ceil(c->extent[1] * texels_per_unit), 1, size);
        int shelf = 0;
        while (shelf < shelf_count && shelves[shelf].used + c->width + GAP_TEXELS > size)
            shelf++;
        if (shelf == shelf_count) {
            shelves[shelf].y = bottom;
            shelves[shelf_count++].used = 0;
            bottom += c->height + GAP_TEXELS;
        }
        if (bottom > size)
            return false;
        c->x = shelves[shelf].used + GAP_TEXELS / 2;
        c->y = shelves[shelf].y + GAP_TEXELS / 2;
        shelves[shelf].used += c->width + GAP_TEXELS;
    }
    return true;
}

static bool place_as_large_as_fits(chart *charts, size_t count, int size)
{
    qsort(charts, count, sizeof *charts, tallest_first);
    double fits = 0, too_large = charts[0].extent[1] > 0 ? size / charts[0].extent[1] : 0;
    for (int i = 0; i < 20; i++) {
        double middle = (fits + too_large) / 2;
        *(place_charts(charts, count, size, middle) ? &fits : &too_large) = middle;
    }
    bool placed = place_charts(charts, count, size, fits);
    qsort(charts, count, sizeof *charts, by_id);
    return placed;
}

static gr_vec2 place_vertex(const chart *c, gr_vec2 uv, int size)
{
    gr_dvec3 from = gr_sub(flat(uv), c->uv.min), span = gr_sub(c->uv.max, c->uv.min);
    double u = span.x > 0 ? from.x / span.x : 0, v = span.y > 0 ? from.y / span.y : 0;
    return (gr_vec2){(float)((c->x + (c->turned ? v : u) * c->width) / size),
                     (float)((c->y + (c->turned ? u : v) * c->height) / size)};
}

bool gr_pack_charts(gr_atlas_vertex *vertices, const gr_atlas *atlas, gr_error *err)
{
    const gr_object *const *objects = atlas->objects;
    uint32_t count = 0;
    gr_atlas_vertex *own = vertices;
    for (int i = 0; i < atlas->object_count; own += objects[i++]->mesh->vertex_count)
        count = find_charts(own, objects[i]->mesh, count);
    chart *charts = calloc((size_t)count + 1, sizeof *charts);
    if (!charts)
        return gr_fail(err, GR_ERROR_MEMORY, "no memory for %u charts", count);
    for (uint32_t id = 0; id < count; id++)
        charts[id] = (chart){.uv = gr_no_bounds(), .id = id};
    own = vertices;
    for (int i = 0; i < atlas->object_count; own += objects[i++]->mesh->vertex_count) {
        if (!objects[i]->mesh->has_uv)
            project_charts(charts, own, objects[i]);
        measure_charts(charts, own, objects[i]);
    }
    for (uint32_t id = 0; id < count; id++)
        set_extent(&charts[id]);
    bool placed = place_as_large_as_fits(charts, count, atlas->size);
    for (gr_atlas_vertex *v = vertices; placed && v < own; v++)
        v->uv = place_vertex(&charts[v->chart], v->uv, atlas->size);
    free(charts);
    return placed ||
           gr_fail(err, GR_ERROR_SCENE, "%u charts do not fit an occlusion map of %dx%d: raise map-size",
                   count, atlas->size, atlas->size);
}
