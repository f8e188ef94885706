/* Clipping. A cut polygon becomes a fan of ordinary triangles, each snapped and set up by itself. */
#include "rasterizer/pipeline/geometry.h"
#include <math.h>

/* A convex polygon gains one corner per plane; rounding can make it concave, and gain more. */
enum { MAX_CORNERS = 16, NEW_VERTEX = -1 };

typedef struct clip_vertex {
    float value[VERTEX_VARYINGS + GR_MAX_VARYINGS]; /* the clip position, then the varyings */
    int32_t record;                                 /* or NEW_VERTEX */
} clip_vertex;

typedef struct polygon {
    clip_vertex pool[3 + PLANE_COUNT * MAX_CORNERS / 2];
    int pooled;
    clip_vertex *corner[MAX_CORNERS];
    int count;
} polygon;

static float reciprocal(float a)
{
    return rcp(splat_f(a))[0];
}

/* The result is the same from either end, so neighbours agree on a shared edge. */
static void intersect(clip_vertex *to, const clip_vertex *a, const clip_vertex *b, int plane,
                      const gr_draw_plan *draw)
{
    float da = PLANE_DISTANCE(a->value, plane), db = PLANE_DISTANCE(b->value, plane);
    float r = reciprocal(da - db), wa = -db * r, wb = da * r;
    int smooth_end = VERTEX_VARYINGS + (draw->varyings ? draw->shader->varying_counts[GR_SMOOTH] : 0);
    int linear_end = smooth_end + (draw->varyings ? draw->shader->varying_counts[GR_NOPERSPECTIVE] : 0);
    for (int k = 0; k < smooth_end; k++)
        to->value[k] = wa * a->value[k] + wb * b->value[k];
    if (plane >= PLANE_LEFT) /* w is all cancellation this far out, so take it from the plane */
        to->value[3] = fmaxf(fabsf(to->value[plane / 2 - 1]) * (1 / GUARD_BAND), 0x1p-100F);
    for (int k = smooth_end; k < linear_end; k++)
        to->value[k] =
            (wa * (a->value[k] * a->value[3]) + wb * (b->value[k] * b->value[3])) * reciprocal(to->value[3]);
    memcpy(to->value + linear_end, a->value + linear_end,
           (size_t)(draw->vertex_words - linear_end) * sizeof(float));
    to->record = NEW_VERTEX;
}

/* Returns whether the plane made any vertex. A line is an open polygon. */
static bool cut(polygon *p, int plane, const gr_draw_plan *draw)
{
    clip_vertex *kept[MAX_CORNERS];
    int count = 0, pooled = p->pooled;
    for (int i = 0; i < p->count && count + 2 <= MAX_CORNERS; i++) {
        clip_vertex *a = p->corner[i], *b = p->corner[i + 1 < p->count ? i + 1 : 0];
        bool a_inside = PLANE_DISTANCE(a->value, plane) >= 0, b_inside = PLANE_DISTANCE(b->value, plane) >= 0;
        if (a_inside)
            kept[count++] = a;
        if (a_inside != b_inside && (draw->corners == 3 || i == 0) && p->pooled - pooled < MAX_CORNERS / 2) {
            kept[count] = &p->pool[p->pooled++];
            intersect(kept[count++], a, b, plane, draw);
        }
    }
    p->count = count;
    memcpy(p->corner, kept, (size_t)count * sizeof(clip_vertex *));
    return p->pooled > pooled;
}

static bool is_left_of(const float *a, const float *b)
{
    float ax = a[0] / a[3], bx = b[0] / b[3];
    return ax < bx || (ax == bx && a[1] / a[3] > b[1] / b[3]);
}

/* After one cut the new vertex further left on screen; after more, the one with the least clip x. */
static int find_hub(const polygon *p, int cuts)
{
    int hub = -1;
    for (int i = 0; i < p->count && p->count > 3; i++) {
        const float *value = p->corner[i]->value;
        if (cuts == 1 && p->corner[i]->record != NEW_VERTEX)
            continue;
        if (hub < 0 ||
            (cuts == 1 ? is_left_of(value, p->corner[hub]->value) : value[0] < p->corner[hub]->value[0]))
            hub = i;
    }
    return max_int(hub, 0);
}

/* Flat varyings are read from a primitive's first corner, so every corner takes the provoking one's. */
static void load_polygon(polygon *p, const gr_geometry *g, const int32_t corners[3])
{
    const gr_draw_plan *draw = g->draw;
    const float *records = (const float *)g->worker->vertices.items + g->vertices;
    int flats = draw->varyings ? draw->shader->varying_counts[GR_FLAT] : 0;
    int first_flat = VERTEX_VARYINGS + draw->varyings - flats;
    p->count = p->pooled = draw->corners;
    for (int i = 0; i < draw->corners; i++) {
        clip_vertex *vertex = p->corner[i] = &p->pool[i];
        memcpy(vertex->value, records + corners[i], (size_t)draw->vertex_words * sizeof(float));
        memcpy(vertex->value + first_flat, records + corners[0] + first_flat, (size_t)flats * sizeof(float));
        for (int k = 0; k < 4; k++)
            vertex->value[k] = g->worker->scratch->clip[k][corners[i] / draw->vertex_words];
        vertex->record = corners[i];
    }
}

/* Gives every corner a new record, which `records` has room for. False if one cannot be projected. */
static bool store_polygon(polygon *p, gr_geometry *g, float *records)
{
    const gr_draw_plan *draw = g->draw;
    gr_list *list = &g->worker->vertices;
    for (int i = 0; i < p->count; i++, records += draw->vertex_words) {
        const float *value = p->corner[i]->value;
        vf clip[4] = {splat_f(value[0]), splat_f(value[1]), splat_f(value[2]), splat_f(value[3])}, screen[4];
        project(screen, clip, draw);
        if (!(value[3] > 0 && fabsf(screen[VERTEX_X][0]) < 0x1p50F && fabsf(screen[VERTEX_Y][0]) < 0x1p50F))
            return false;
        memcpy(records, value, (size_t)draw->vertex_words * sizeof(float));
        for (int k = 0; k < 4; k++)
            records[k] = screen[k][0];
        p->corner[i]->record = (int32_t)(list->count - g->vertices);
        list->count += (size_t)draw->vertex_words;
    }
    return true;
}

static bool emit(gr_worker *worker, int32_t a, int32_t b, int32_t c, int id)
{
    int32_t *corners = gr_list_reserve(&worker->clipped_corners, 3 * (1 + LANE_SLACK), sizeof *corners);
    int32_t *ids = gr_list_reserve(&worker->clipped_ids, 1, sizeof *ids);
    if (!corners || !ids)
        return false;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    *ids = id;
    worker->clipped_corners.count += 3;
    worker->clipped_ids.count++;
    return true;
}

static bool clip_primitive(gr_geometry *g, int id)
{
    const gr_draw_plan *draw = g->draw;
    float *records =
        gr_list_reserve(&g->worker->vertices, (size_t)(MAX_CORNERS * draw->vertex_words), sizeof(float));
    if (!records)
        return false;
    polygon p;
    load_polygon(&p, g, g->corners + 3 * id);
    int cuts = 0;
    for (int plane = draw->state->depth.clamp ? PLANE_LEFT : PLANE_NEAR; plane < PLANE_COUNT; plane++)
        cuts += cut(&p, plane, draw);
    int hub = find_hub(&p, cuts);
    if (p.count < 2 || !store_polygon(&p, g, records))
        return true;
    if (draw->corners == 2)
        return emit(g->worker, p.corner[0]->record, p.corner[1]->record, p.corner[0]->record, id);
    for (int i = 1; i + 1 < p.count; i++)
        if (!emit(g->worker, p.corner[hub]->record, p.corner[(hub + i) % p.count]->record,
                  p.corner[(hub + i + 1) % p.count]->record, id))
            return false;
    return true;
}

bool gr_clip(gr_geometry *g)
{
    gr_worker *worker = g->worker;
    const int32_t *outcode = worker->scratch->outcode;
    /* Corners are multiples of the record's size, so this multiplication divides exactly. */
    uint64_t per_word = ((uint64_t)1 << 32) / (uint64_t)g->draw->vertex_words + 1;
    worker->clipped_corners.count = worker->clipped_ids.count = 0;
    for (int id = 0; id < g->count; id++) {
        const int32_t *corner = g->corners + 3 * id;
        int32_t some = 0, every = -1;
        for (int i = 0; i < 3; i++) {
            int32_t code = outcode[(uint64_t)corner[i] * per_word >> 32];
            some |= code;
            every &= code;
        }
        if (every || some & OUTCODE_NOT_FINITE)
            continue;
        if (!(some ? clip_primitive(g, id) : emit(worker, corner[0], corner[1], corner[2], id)))
            return false;
    }
    g->count = (int)worker->clipped_ids.count;
    g->corners = worker->clipped_corners.items;
    g->ids = worker->clipped_ids.items;
    return true;
}
