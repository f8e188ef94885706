/* The depth of a large triangle: each 8x8 block's constant, plus steps that blocks of one unit share. */
#include "rasterizer/pipeline/terms.h"

static void tabulate_blocks(gr_tile *t)
{
    if (!t->setup.has_depth)
        gr_set_up_depth(t);
    gr_large *large = &t->large;
    gr_block_depths *blocks = &large->depths;
    for (int first = (large->blocks.y0 & ~7); first < ((large->blocks.y1 + 7) & ~7); first += LANES) {
        vi block = lane_index() + first;
        gr_block block_plane = restart_depth(&t->setup, splat_i(large->lane), (block & 7) * 8 + (t->x + 4),
                                             (block & ~7) + (t->y + 4));
        for (int h = 0; h < 2; h++)
            block_plane.c.half[h] = (block_plane.c.half[h] + FLOOR_BY_ADDING) - FLOOR_BY_ADDING;
        store_split(blocks->constants.high + first, blocks->constants.low + first, block_plane.c);
        store_f(blocks->units + first, block_plane.unit);
    }
    blocks->steps_unit = 0;
    large->has_depths = true;
}

static NOINLINE void tabulate_steps(gr_tile *t, float unit)
{
    gr_block_depths *blocks = &t->large.depths;
    gr_table table;
    tabulate(&table.columns, t->setup.depth.a[t->large.lane] / unit, 0.5, 4, 0, 8);
    tabulate(&table.rows, t->setup.depth.b[t->large.lane] / unit, 0, 4, 0, 8);
    UNROLL
    for (int i = 0; i < 64 / LANES; i++) {
        int offset = block_offset(i * LANES), x = PLANE_X(offset), y = PLANE_Y(offset);
        blocks->steps_high[i] = add_terms(table.columns.high + x, table.rows.high + y);
        blocks->steps_low[i] = add_terms(table.columns.low + x, table.rows.low + y);
    }
    blocks->steps_unit = unit;
}

void gr_large_depths(gr_tile *t, vf *depths, const int32_t *offsets, int count)
{
    if (!t->large.has_depths)
        tabulate_blocks(t);
    const gr_block_depths *blocks = &t->large.depths;
    for (int v = 0; v < count; v++) {
        unsigned offset = (unsigned)offsets[v];
        unsigned block = (offset >> 5 & 7) | (offset >> 6 & 56),
                 step = ((offset & 31) | (offset >> 3 & 32)) / LANES;
        float unit = blocks->units[block];
        if (__builtin_expect(unit != blocks->steps_unit, 0))
            tabulate_steps(t, unit);
        vf high = blocks->steps_high[step] + blocks->constants.high[block];
        depths[v] = trunc_f(high + (blocks->steps_low[step] + blocks->constants.low[block])) * unit;
    }
}
