/* Percentage-closer filtering: depth comparisons at one place with several offsets. Taps that are next to
 * each other share their texels and weights, so three by three of them read and compare only 4x4 texels. */
#include "rasterizer/nudge/nudge.h"
#include "rasterizer/sampler/footprint.h"

enum {
    CELL_TAPS = 3, /* along each axis of a cell, whose taps are served together */
    CELL_TEXELS = CELL_TAPS + 1,
    CELL_QUADS = 3, /* that hold those texels, wherever they start */
};

typedef struct cell {
    int corner[2];                 /* the offset of its first tap */
    vf *out[CELL_TAPS][CELL_TAPS]; /* by row; NULL for a tap that nobody asked for */
} cell;

/* Finds each vector's first texel, in 1/256. Returns the vectors that need no wrapping. */
INLINE uint64_t place_cells(vi positions[][2], const gr_bound_texture *t, const gr_lookup *lookup,
                            const int corner[2])
{
    const mip_level level = base_level(&t->levels);
    vi fine = fine_bit(&level);
    uint64_t inner = 0;
    EACH_MEMBER (vector, live_vectors(lookup)) {
        vm inside = mask_full();
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            vi coordinate = fixed_coordinate(lookup->coord[axis][vector], t->sampler.wrap[axis]);
            vi position = texel_position(coordinate, level.size[axis], fine, true) + corner[axis] * 256;
            positions[vector][axis] = (vi)min_u((vu)position, (vu)(level.size[axis] - CELL_TAPS) * 256 - 1);
            inside &= eq_i(positions[vector][axis], position);
        }
        inner |= (uint64_t)!any(lookup->live[vector] & mask_not(inside)) << vector;
    }
    return inner;
}

/* Where a vector's texels are: in a window from (x, y), or else in these quads. */
typedef struct cell_place {
    bool in_window;
    window window;
    vi x, y;
    vi quads[CELL_QUADS][CELL_QUADS];
} cell_place;

INLINE void place_texels(cell_place *place, const gr_bound_texture *t, vi x, vi y, vm live)
{
    const sampler_traits k = {.access = ACCESS_TILES};
    const mip_level level = base_level(&t->levels);
    static const int within[CELL_QUADS] = {0, 2, 3}; /* a texel of each quad */
    vi columns[2] = {x, x + CELL_TAPS}, rows[2] = {y, y + CELL_TAPS};
    place->in_window = (int)PANE_HEIGHT >= CELL_TEXELS && fit_window(&place->window, t, columns, rows, live);
    place->x = place->in_window ? columns[0] : x;
    place->y = place->in_window ? rows[0] : y;
    if (place->in_window)
        return;
    UNROLL
    for (int i = 0; i < CELL_QUADS * CELL_QUADS; i++)
        place->quads[i / CELL_QUADS][i % CELL_QUADS] =
            row_term(k, &level, (y + within[i / CELL_QUADS]) & ~1) +
            column_term(t, k, (x + within[i % CELL_QUADS]) & ~1);
}

INLINE void load_from_window(vi texels[CELL_TEXELS][CELL_TEXELS], const gr_bound_texture *t,
                             const cell_place *place)
{
    vi panes[4], x = place->x, y = place->y;
    load_window(panes, t->memory, &place->window);
    UNROLL
    for (int i = 0; i < CELL_TEXELS * CELL_TEXELS; i++)
        texels[i / CELL_TEXELS][i % CELL_TEXELS] =
            permute_four(panes, window_row(y + i / CELL_TEXELS) + window_column(x + i % CELL_TEXELS));
}

/* A lane's quad is one load, and costs no more than a single texel. */
INLINE void load_from_quads(vi texels[CELL_TEXELS][CELL_TEXELS], const gr_bound_texture *t,
                            const cell_place *place)
{
    vi rows[2 * CELL_QUADS][CELL_TEXELS];
    vm odd_x = nonzero(place->x & 1), odd_y = nonzero(place->y & 1);
    for (int j = 0; j < CELL_QUADS; j++) {
        vi quads[CELL_QUADS][4];
        UNROLL
        for (int i = 0; i < CELL_QUADS; i++)
            load_four_words(quads[i], t->memory, &place->quads[j][i], sizeof(uint32_t));
        UNROLL
        for (int i = 0; i < CELL_TEXELS; i++) {
            UNROLL
            for (int row = 0; row < 2; row++)
                rows[2 * j + row][i] =
                    select_i(odd_x, quads[(i + 1) / 2][2 * row + (i + 1) % 2], quads[i / 2][2 * row + i % 2]);
        }
    }
    UNROLL
    for (int i = 0; i < CELL_TEXELS * CELL_TEXELS; i++)
        texels[i / CELL_TEXELS][i % CELL_TEXELS] = select_i(odd_y, rows[i / CELL_TEXELS + 1][i % CELL_TEXELS],
                                                            rows[i / CELL_TEXELS][i % CELL_TEXELS]);
}

/* -1 or 0. */
INLINE vi texel_passes(sampler_traits k, gr_compare compare, vf reference, vi word)
{
    return mask_to_int(depth_passes(compare, reference, stored_depth(k, word)));
}

/* Each replaces the texels by whether they pass. This is for the usual shadow map. */
INLINE void compare_depth24(vi *texels, vf reference)
{
    UNROLL
    for (int i = 0; i < CELL_TEXELS * CELL_TEXELS; i++)
        texels[i] = texel_passes((sampler_traits){.type = TEXEL_DEPTH24}, GR_COMPARE_LESS_EQUAL, reference,
                                 texels[i]);
}

static NOINLINE void compare_any_texels(vi *texels, const gr_bound_texture *t, vf reference)
{
    for (int i = 0; i < CELL_TEXELS * CELL_TEXELS; i++)
        texels[i] = texel_passes(t->traits, t->sampler.compare, reference, texels[i]);
}

INLINE void weigh_cell(const cell *c, int vector, vi passes[CELL_TEXELS][CELL_TEXELS], const vi position[2])
{
    footprint f;
    f.share = splat_i(256);
    f.fraction[0] = position[0] & 255;
    f.fraction[1] = position[1] & 255;
    split_weights(&f, true);
    UNROLL
    for (int i = 0; i < CELL_TAPS * CELL_TAPS; i++) {
        int x = i % CELL_TAPS, y = i / CELL_TAPS;
        vi sum = splat_i(0);
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            sum += passes[y + tap / 2][x + tap % 2] & f.weight[tap];
        if (c->out[y][x])
            c->out[y][x][vector] = to_float(sum) * 0x1p-8F;
    }
}

/* Returns the vectors that it has served. */
static uint64_t compare_cell(const gr_bound_texture *t, const gr_lookup *lookup, const cell *c)
{
    vi positions[BATCH_VECTORS][2];
    uint64_t inner = place_cells(positions, t, lookup, c->corner);
    cell_place places[BATCH_VECTORS];
    EACH_MEMBER (vector, inner)
        place_texels(&places[vector], t, positions[vector][0] >> 8, positions[vector][1] >> 8,
                     lookup->live[vector]);
    EACH_MEMBER (vector, inner) {
        vi texels[CELL_TEXELS][CELL_TEXELS];
        if (places[vector].in_window)
            load_from_window(texels, t, &places[vector]);
        else
            load_from_quads(texels, t, &places[vector]);
        vf reference = depth_reference(t->traits, lookup->reference[vector]);
        if (t->sampler.compare == GR_COMPARE_LESS_EQUAL && t->traits.type == TEXEL_DEPTH24)
            compare_depth24((vi *)texels, reference);
        else
            compare_any_texels((vi *)texels, t, reference);
        weigh_cell(c, vector, texels, positions[vector]);
    }
    return inner;
}

static bool has_cells(const gr_bound_texture *t)
{
    sampler_traits k = t->traits;
    return !NUDGED(t) && k.compare && k.access == ACCESS_TILES && k.kind == GR_TEXTURE_2D &&
           k.filter == FILTER_LINEAR && t->levels.size[0][0] >= CELL_TEXELS &&
           t->levels.size[1][0] >= CELL_TEXELS;
}

/* Makes the cell that starts at the top left of the pending taps. Returns the set of those in it. */
static uint64_t choose_cell(cell *c, const gr_offset_tap *taps, uint64_t pending)
{
    *c = (cell){{INT8_MAX, INT8_MAX}};
    EACH_MEMBER (i, pending)
        if (taps[i].offset[1] < c->corner[1])
            c->corner[1] = taps[i].offset[1];
    EACH_MEMBER (i, pending)
        if (taps[i].offset[1] < c->corner[1] + CELL_TAPS && taps[i].offset[0] < c->corner[0])
            c->corner[0] = taps[i].offset[0];
    uint64_t chosen = 0;
    EACH_MEMBER (i, pending) {
        int x = taps[i].offset[0] - c->corner[0], y = taps[i].offset[1] - c->corner[1];
        if (y < CELL_TAPS && x < CELL_TAPS && !c->out[y][x]) {
            c->out[y][x] = taps[i].out;
            chosen |= (uint64_t)1 << i;
        }
    }
    return chosen;
}

void gr_compare_around(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_offset_tap *taps,
                       int count)
{
    for (uint64_t pending = set_of_first(count), chosen; pending; pending ^= chosen) {
        cell c;
        chosen = choose_cell(&c, taps, pending);
        bool shared = has_cells(texture) && __builtin_popcountll(chosen) > 1;
        uint64_t rest = live_vectors(lookup) ^ (shared ? compare_cell(texture, lookup, &c) : 0);
        if (!rest)
            continue;
        gr_lookup single = *lookup;
        single.vectors = rest;
        EACH_MEMBER (i, chosen) {
            single.out[0] = taps[i].out;
            single.offset[0] = taps[i].offset[0];
            single.offset[1] = taps[i].offset[1];
            gr_sample_lod(texture, &single);
        }
    }
}
