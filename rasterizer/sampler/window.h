/* Neighbouring pixels usually read neighbouring texels. Where all of a vector's taps lie in two by two
 * of a target's vectors, four loads and some permutes replace a load per lane and tap. */
#ifndef GR_SAMPLER_WINDOW_H
#define GR_SAMPLER_WINDOW_H

#include "rasterizer/sampler/address.h"

enum {
    HAS_WINDOWS = LANES > 4, /* with four lanes a permute is no faster than four loads */
    PANE_WIDTH = 4,          /* the texels that one vector of a target holds */
    PANE_HEIGHT = LANES / PANE_WIDTH,
};

/* The offsets of the panes: top left, top right, bottom left, bottom right. */
typedef struct window {
    int32_t pane[4];
} window;

INLINE bool may_use_window(sampler_traits k)
{
    return k.access == ACCESS_TILES && k.kind == GR_TEXTURE_2D && !k.mips;
}

/* The window of level 0 whose first pane holds texel (x, y). It is cut off at the level's sides. */
INLINE window window_at(const gr_bound_texture *t, int x, int y)
{
    int left = x & -PANE_WIDTH, top = y & -PANE_HEIGHT;
    int right = left + PANE_WIDTH < t->levels.size[0][0] ? left + PANE_WIDTH : left;
    int bottom = top + PANE_HEIGHT < t->levels.size[1][0] ? top + PANE_HEIGHT : top;
    int columns[2] = {(left >> TILE_SHIFT) * t->tile_words + (left & 60) * 4,
                      (right >> TILE_SHIFT) * t->tile_words + (right & 60) * 4};
    int rows[2] = {(top >> TILE_SHIFT) * t->levels.row_step[0] + PLANE_OFFSET_Y(top),
                   (bottom >> TILE_SHIFT) * t->levels.row_step[0] + PLANE_OFFSET_Y(bottom)};
    return (window){{rows[0] + columns[0], rows[0] + columns[1], rows[1] + columns[0], rows[1] + columns[1]}};
}

/* A texel's index in a window is the sum of these terms of its place there. */
INLINE vi window_column(vi x)
{
    static const int32_t terms[16] = {0, 1, 4, 5, LANES, LANES + 1, LANES + 4, LANES + 5};
    return permute_i(load_i(terms), x);
}

INLINE vi window_row(vi y)
{
    static const int32_t terms[2][16] = {{0, 2, 16, 18}, {0, 2, 8, 10, 32, 34, 40, 42}};
    return permute_i(load_i(terms[LANES == 16]), y);
}

/* The first and the last lane are opposite corners of a block of pixels, so the window goes around the
 * middle of their taps. */
INLINE vi window_side(const vi taps[2], int pane_size)
{
    vi twice_middle = splat_i(taps[0][0]) + permute_i(taps[1], splat_i(LANES - 1));
    return max_i((twice_middle - pane_size) >> 1, splat_i(0)) & -pane_size;
}

/* Looks for a window with the live lanes' taps, from (x[0], y[0]) to (x[1], y[1]), and makes those
 * relative to it. */
INLINE bool fit_window(window *w, const gr_bound_texture *t, vi x[2], vi y[2], vm live)
{
    if (!HAS_WINDOWS)
        return false;
    vi left = window_side(x, PANE_WIDTH), top = window_side(y, PANE_HEIGHT);
    UNROLL
    for (int i = 0; i < 2; i++) {
        x[i] -= left;
        y[i] -= top;
    }
    if (any(live & nonzero(((x[0] | x[1]) & -2 * PANE_WIDTH) | ((y[0] | y[1]) & -2 * PANE_HEIGHT))))
        return false;
    *w = window_at(t, left[0], top[0]);
    return true;
}

/* Batches move down a tile, and the processor's own prefetching loses track among so many planes. */
INLINE void prefetch_below(const uint32_t *texels)
{
    __builtin_prefetch(texels + PLANE_OFFSET_Y(4));
}

INLINE void load_window(vi panes[4], const uint32_t *plane, const window *w)
{
    UNROLL
    for (int i = 0; i < 4; i++)
        panes[i] = load_i(plane + w->pane[i]);
    prefetch_below(plane + w->pane[3]);
}

#endif
