/* The depth of a large triangle: each 8x8 block's constant, plus steps that blocks of one unit share. */
#include "rasterizer/pipeline/terms.h"

static NOINLINE void tabulate_steps(gr_tile *t, float unit)
{
    gr_block_depths *blocks = &t->large.depths;
    const gr_depth_plane *plane = &t->setup.depth;
    gr_table table;
    tabulate(&table, plane->a[t->large.lane] / unit, plane->b[t->large.lane] / unit, 0, 4, 4,
             (gr_box){0, 0, 8, 8});
    UNROLL
    for (int i = 0; i < 64 / LANES; i++) {
        size_t offset = (size_t)block_offset(i * LANES);
        blocks->steps[HIGH][i] = add_terms(&table, HIGH, COLUMN_INDEX(offset), ROW_INDEX(offset));
        blocks->steps[LOW][i] = add_terms(&table, LOW, COLUMN_INDEX(offset), ROW_INDEX(offset));
    }
    blocks->steps_unit = unit;
}

static void tabulate_blocks(gr_tile *t)
{
    if (!t->setup.has_depth)
        gr_set_up_depth(t);
    gr_large *large = &t->large;
    gr_block_depths *blocks = &large->depths;
    const gr_box bounds = large_bounds(large);
    vi some = splat_i(0), every = splat_i(-1); /* the bits that units have */
    for (int first = bounds.y0 & ~7; first < ((bounds.y1 + 7) & ~7); first += LANES) {
        vi block = lane_index() + first;
        gr_block block_plane = restart_depth(&t->setup, splat_i(large->lane), (block & 7) * 8 + (t->x + 4),
                                             (block & ~7) + (t->y + 4));
        for (int h = 0; h < 2; h++)
            block_plane.c.half[h] = (block_plane.c.half[h] + FLOOR_BY_ADDING) - FLOOR_BY_ADDING;
        vf term_parts[2];
        split_term(term_parts, block_plane.c);
        store_f(blocks->constants[HIGH] + first, term_parts[HIGH]);
        store_f(blocks->constants[LOW] + first, term_parts[LOW]);
        store_f(blocks->units + first, block_plane.unit);
        some |= (vi)block_plane.unit;
        every &= (vi)block_plane.unit;
    }
    blocks->has_one_unit = all(eq_i(some, every) & eq_i(some, splat_i(some[0])));
    tabulate_steps(t, blocks->units[BLOCK_OF(large->vectors[0])]);
    large->has_depths = true;
}

INLINE vf depths_in_block(const gr_block_depths *blocks, size_t block, size_t step, float unit)
{
    vf high = load_f((const float *)blocks->steps[HIGH] + step) + blocks->constants[HIGH][block];
    vf low = load_f((const float *)blocks->steps[LOW] + step) + blocks->constants[LOW][block];
    return trunc_f(high + low) * unit;
}

void gr_large_depths(gr_tile *t, vf *depths, const gr_covered_vector *vectors, int count)
{
    if (!t->large.has_depths)
        tabulate_blocks(t);
    const gr_block_depths *blocks = &t->large.depths;
    uint32_t block[MAX_DEPTH_VECTORS], step[MAX_DEPTH_VECTORS];
    for (int v = 0; v < count; v += LANES) {
        vi offset = load_i(vectors + v);
        store_i(block + v, BLOCK_OF(offset));
        store_i(step + v, (offset & 31) | (offset >> 3 & 32));
    }
    if (blocks->has_one_unit) {
        float unit = blocks->steps_unit;
        for (int v = 0; v < count; v++)
            depths[v] = depths_in_block(blocks, block[v], step[v], unit);
        return;
    }
    for (int v = 0; v < count; v++) {
        if (blocks->units[block[v]] != blocks->steps_unit)
            tabulate_steps(t, blocks->units[block[v]]);
        depths[v] = depths_in_block(blocks, block[v], step[v], blocks->steps_unit);
    }
}
