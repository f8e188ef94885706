/* Filling a batch with the shader's inputs, from the whole vectors of a large triangle. */
#include "rasterizer/lanes/reciprocal.h"
#include "rasterizer/pipeline/terms.h"

static void tabulate_plane(gr_table *table, const gr_tile *t, const gr_plane *plane)
{
    const gr_large *large = &t->large;
    const gr_basis *basis = &t->setup.basis;
    int lane = large->lane;
    tabulate(&table->columns, plane->a[lane], (double)floor_f(plane->c)[lane] + 0.5,
             basis->origin_x[lane] - t->x, large->blocks.x0, large->blocks.x1);
    tabulate(&table->rows, plane->b[lane], 0, basis->origin_y[lane] - t->y, large->blocks.y0,
             large->blocks.y1);
}

/* Consecutive vectors of the triangle, and where they go in the batch. */
typedef struct stretch {
    const int32_t *offset, *x, *y;
    int count, to;
} stretch;

/* The plane's value times scale[v], or with no scale times `factor`. */
INLINE void fill_row(vf *row, const gr_table *table, float unit, stretch s, const vf *scale, float factor)
{
    for (int v = 0; v < s.count; v++) {
        vf high = add_terms(table->columns.high + s.x[v], table->rows.high + s.y[v]);
        vf value = trunc_f(high + add_terms(table->columns.low + s.x[v], table->rows.low + s.y[v]));
        row[s.to + v] = scale ? value * unit * scale[v] : value * (unit * factor);
    }
}

static bool is_level(const gr_plane *plane, int lane)
{
    return plane->a[lane] == 0 && plane->b[lane] == 0;
}

static bool needs_inverse_w(const gr_tile *t)
{
    const gr_shader *shader = t->draw->shader;
    return shader->reads_w ||
           (shader->varying_counts[GR_SMOOTH] > 0 && !is_level(&t->setup.inverse_w, t->large.lane));
}

static void fill_planes(gr_tile *t, stretch s)
{
    const gr_setup *setup = &t->setup;
    const int *counts = t->draw->shader->varying_counts;
    int lane = t->large.lane, smooth = counts[GR_SMOOTH], k = 0;
    gr_row *rows = t->fragments.varyings;
    if (needs_inverse_w(t)) {
        vf w[BATCH_VECTORS], *inverse_w = t->fragments.coord[3];
        fill_row(inverse_w, &t->large.inverse_w, setup->inverse_w.unit[lane], s, NULL, 1);
        for (int v = 0; v < s.count; v++)
            w[v] = rcp_of_close(inverse_w[s.to + v]);
        for (; k < smooth; k++)
            fill_row(rows[k], &t->large.varyings[k], setup->varyings[k].unit[lane], s, w, 1);
    }
    for (; k < smooth + counts[GR_NOPERSPECTIVE]; k++)
        fill_row(rows[k], &t->large.varyings[k], setup->varyings[k].unit[lane], s, NULL,
                 k < smooth ? setup->level_w[lane] : 1);
}

INLINE void fill_flat(vf *row, stretch s, vi value)
{
    for (int v = 0; v < s.count; v++)
        row[s.to + v] = (vf)value;
}

INLINE void fill_position(vf *row, stretch s, const int32_t *first_pixels, vi pixels)
{
    for (int v = 0; v < s.count; v++)
        row[s.to + v] = to_float(pixels + first_pixels[v]) + 0.5F;
}

static void append_stretch(gr_tile *t, int first, int count)
{
    const gr_draw_plan *draw = t->draw;
    const gr_shader *shader = draw->shader;
    gr_fragments *batch = &t->fragments;
    int32_t x[BATCH_VECTORS + LANES], y[BATCH_VECTORS + LANES];
    stretch s = {t->large.offset + first, x, y, count, batch->quads / QUADS};
    int lane = t->large.lane, planes = draw->varyings - shader->varying_counts[GR_FLAT];
    batch->quads += count * QUADS;
    for (int v = 0; v < count; v += LANES) {
        store_i(x + v, PLANE_X(load_i(s.offset + v)));
        store_i(y + v, PLANE_Y(load_i(s.offset + v)));
    }
    for (int v = 0; v < count; v++) {
        vi4 quads = (vi4){0, 4, 8, 12} + s.offset[v];
        memcpy(batch->places.quad + (s.to + v) * QUADS, &quads, sizeof quads);
        batch->places.whole[s.to + v] = true;
        batch->live[s.to + v] = t->large.live[first + v];
    }
    if (shader->reads_xy) {
        fill_position(batch->coord[0], s, x, PLANE_X(lane_index()) + t->x);
        fill_position(batch->coord[1], s, y, PLANE_Y(lane_index()) + t->y);
    }
    if (shader->reads_z)
        gr_large_depths(t, batch->coord[2] + s.to, s.offset, count);
    if (draw->tests_late && !shader->writes_depth)
        gr_large_depths(t, batch->depth[0] + s.to, s.offset, count);
    if (shader->reads_facing || draw->tests_late)
        fill_flat(batch->front, s, splat_i(t->setup.front[lane]));
    if (planes > 0 || shader->reads_w)
        fill_planes(t, s);
    for (int k = planes; k < draw->varyings; k++)
        fill_flat(batch->varyings[k], s, splat_i(((vi)t->setup.varyings[k].c)[lane]));
}

void gr_interpolate_large(gr_tile *t)
{
    gr_large *large = &t->large;
    if (!t->setup.has_varyings)
        gr_set_up_varyings(t);
    if (needs_inverse_w(t))
        tabulate_plane(&large->inverse_w, t, &t->setup.inverse_w);
    for (int k = 0; k < t->draw->varyings - t->draw->shader->varying_counts[GR_FLAT]; k++)
        tabulate_plane(&large->varyings[k], t, &t->setup.varyings[k]);
    pad_batch(&t->fragments);
    for (int first = 0, count; first < large->count; first += count) {
        if (t->fragments.quads == BATCH_PIXELS / 4)
            gr_shade_fragments(t);
        count = min_int(large->count - first, BATCH_VECTORS - t->fragments.quads / QUADS);
        append_stretch(t, first, count);
    }
}
