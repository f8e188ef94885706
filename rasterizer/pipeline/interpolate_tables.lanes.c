/* Varyings of large triangles. The interpolator's sum (evaluate.h) is a term per column plus a term per
 * row, so both are tabulated once. Each is split into a multiple of 2^22 and the rest: like parts then
 * add exactly as floats, and adding the two sums truncates as the GPU does. */
#include "rasterizer/lanes/reciprocal.h"
#include "rasterizer/pipeline/evaluate.h"

/* Tabulates from the tile's pixel `first` up to `end`. The plane's origin is at its pixel `origin`. */
INLINE void tabulate(gr_terms *terms, float slope, double constant, int origin, int first, int end)
{
    const double grid = FLOOR_BY_ADDING * 0x1p22;
    vd per_pixel_step = splat_d((double)slope), fine = low_d(trunc_f(splat_f(slope * 0.0625F)));
    wide to_sample = widen(to_float((lane_index() & 1) * 16 - 8));
    for (int at = first & ~3; at < end; at += LANES) {
        wide to_centre = widen(to_float((lane_index() + (at - origin)) | 1)), high, low;
        UNROLL
        for (int h = 0; h < 2; h++) {
            vd term =
                exact_fma_d(per_pixel_step, to_centre.half[h], splat_d(FLOOR_BY_ADDING)) - FLOOR_BY_ADDING;
            term += exact_fma_d(fine, to_sample.half[h], splat_d(constant));
            high.half[h] = (term + grid) - grid;
            low.half[h] = term - high.half[h];
        }
        store_f(terms->high + at, narrow_d(high.half[0], high.half[1]));
        store_f(terms->low + at, narrow_d(low.half[0], low.half[1]));
    }
}

static void tabulate_plane(gr_table *table, const gr_tile *t, const gr_plane *plane, int lane)
{
    const gr_setup *setup = &t->setup;
    int x = setup->bounds.x[lane] - t->x, y = setup->bounds.y[lane] - t->y;
    double constant = (double)floor_f(plane->c)[lane] + 0.5;
    /* Whole vectors reach to the end of a block. */
    tabulate(&table->columns, plane->a[lane], constant, setup->basis.origin_x[lane] - t->x, x,
             (x + 2 * setup->bounds.columns[lane] + 3) & ~3);
    tabulate(&table->rows, plane->b[lane], 0, setup->basis.origin_y[lane] - t->y, y,
             (y + 2 * setup->bounds.rows[lane] + 3) & ~3);
}

/* Consecutive vectors of a batch that one triangle covers. */
typedef struct stretch {
    int first, count;
    int32_t x[BATCH_VECTORS], y[BATCH_VECTORS]; /* of each one's first pixel in the tile */
} stretch;

INLINE vf look_up(const gr_table *table, int x, int y)
{
    vi across = OFFSET_X(lane_index()), down = OFFSET_Y(lane_index());
    vf high = permute_f(repeat_quad(table->columns.high + x), across) +
              permute_f(repeat_quad(table->rows.high + y), down);
    vf low = permute_f(repeat_quad(table->columns.low + x), across) +
             permute_f(repeat_quad(table->rows.low + y), down);
    return trunc_f(high + low);
}

/* w is NULL for a plane without perspective. */
INLINE void fill_row(vf *row, const gr_table *table, float unit, const stretch *s, const vf *w)
{
    for (int v = 0, count = s->count; v < count; v++) {
        vf value = look_up(table, s->x[v], s->y[v]) * unit;
        row[v] = w ? value * w[v] : value;
    }
}

static void interpolate_stretch(gr_tile *t, const stretch *s, int lane)
{
    const gr_setup *setup = &t->setup;
    const gr_shader *shader = t->draw->shader;
    int smooth = shader->varying_counts[GR_SMOOTH],
        planes = smooth + shader->varying_counts[GR_NOPERSPECTIVE];
    bool level = setup->inverse_w.a[lane] == 0 && setup->inverse_w.b[lane] == 0;
    bool needs_inverse_w = shader->reads_w || (smooth > 0 && !level);
    if (t->tabulated_lane != lane) {
        t->tabulated_lane = lane;
        if (needs_inverse_w)
            tabulate_plane(&t->inverse_w_table, t, &setup->inverse_w, lane);
        for (int k = 0; k < planes; k++)
            tabulate_plane(&t->tables[k], t, &setup->varyings[k], lane);
    }
    vf w[BATCH_VECTORS], *inverse_w = t->fragments.coord[3] + s->first;
    if (needs_inverse_w)
        fill_row(inverse_w, &t->inverse_w_table, setup->inverse_w.unit[lane], s, NULL);
    for (int v = 0, count = smooth > 0 ? s->count : 0; v < count; v++)
        w[v] = level ? splat_f(setup->level_w[lane]) : rcp_of_close(inverse_w[v]);
    for (int k = 0; k < smooth; k++)
        fill_row(t->fragments.varyings[k] + s->first, &t->tables[k], setup->varyings[k].unit[lane], s, w);
    for (int k = smooth; k < planes; k++)
        fill_row(t->fragments.varyings[k] + s->first, &t->tables[k], setup->varyings[k].unit[lane], s, NULL);
}

void gr_interpolate_by_tables(gr_tile *t, const int32_t *where, int first_vector, int vectors)
{
    stretch s;
    for (int done = 0; done < vectors; done += s.count, where += s.count * QUADS) {
        int lane = where[0] >> LANE_SHIFT, count = 0;
        for (; done + count < vectors && where[count * QUADS] >> LANE_SHIFT == lane; count++) {
            s.x[count] = OFFSET_X(where[count * QUADS]);
            s.y[count] = OFFSET_Y(where[count * QUADS]);
        }
        s.first = first_vector + done;
        s.count = count;
        interpolate_stretch(t, &s, lane);
    }
}
