/* Placing the footprints of a linear, clamped lookup in level 0 of a render target. This runs in FLOAT_DOWN.
 *
 * A footprint has one tap in each corner of a target's 2x2 quads. With the taps in that order, by parity,
 * transposing a window's panes leaves all the candidates for each tap in a single vector. */
#ifndef GR_SAMPLER_PARITY_PLACES_H
#define GR_SAMPLER_PARITY_PLACES_H

#include "rasterizer/sampler/pairs.h"
#include "rasterizer/sampler/window.h"

/* Tap 2j + i is in a row of parity j and a column of parity i. */
typedef struct parity_place {
    vi weight[4];
    vi index[4]; /* offsets in a plane; or in a window, in the four bytes of each lane of the first */
    vi position[2];
} parity_place;

/* In the order of a lookup's vectors. */
typedef struct parity_places {
    parity_place at[BATCH_VECTORS];
    int32_t corner[BATCH_VECTORS]; /* of the window: its column, and its row in the high half; or NO_WINDOW */
    int32_t pane[4][BATCH_VECTORS];
} parity_places;

enum { NO_WINDOW = -1 };

/* The share of the odd tap along an axis. */
INLINE vi odd_share(vi position)
{
    vi share = (vi)((vu)position << 15) >> 23;
    return max_i(share, -share);
}

/* As in split_weights, a tie goes to the taps on the diagonal through the first. */
INLINE void weigh_by_parity(vi weight[4], vi x, vi y, bool as_floats)
{
    vi column = odd_share(x), row = odd_share(y);
    vi both = (dot16(column, row) + 128 + ((vi)((vu)(x ^ y) << 15) >> 31)) >> 8;
    vi weights[4] = {256 - column - (row - both), column - both, row - both, both};
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        weight[tap] = as_floats ? (vi)to_float(weights[tap]) : weights[tap];
}

/* The lane that holds a quad of the window, after the transposition. */
#define QUAD_COLUMN_LANE(x) ((x) % 2 * 4 + (x) / 2)
#define QUAD_ROW_LANE(y) (LANES == 16 ? (y) % 2 * 8 + (y) / 2 * 2 : 2 * (y))
#define COLUMN_LANES(x) \
    (QUAD_COLUMN_LANE(((x) + 1) / 2) * 0x00010001 + QUAD_COLUMN_LANE((x) / 2) * 0x01000100)
#define ROW_LANES(y) (QUAD_ROW_LANE(((y) + 1) / 2) * 0x00000101 + QUAD_ROW_LANE((y) / 2) * 0x01010000)
#define SEVEN(F) F(0), F(1), F(2), F(3), F(4), F(5), F(6)

/* Returns the corner of a window. Like fit_window, with the first tap's column in the low half of `texel` and
 * its row in the high half. */
INLINE int32_t fit_parity_window(parity_place *place, vi texel, vm live)
{
    static const int32_t columns[16] = {SEVEN(COLUMN_LANES)}, rows[16] = {SEVEN(ROW_LANES)};
    const vs pane = (vs)splat_i(PANE_WIDTH | PANE_HEIGHT << 16), last = 2 * pane - 2;
    vs twice_middle = (vs)(splat_i(texel[0]) + permute_i(texel, splat_i(LANES - 1)));
    vs corner = (max_s(twice_middle, pane - 1) - (pane - 1)) >> 1 & -pane, within = (vs)texel - corner;
    if (has_bits((vi)(max_s(within, last) ^ last), mask_to_int(live)))
        return NO_WINDOW;
    place->index[0] = permute_i(load_i(columns), (vi)within) + permute_i(load_i(rows), (vi)within >> 16);
    return ((vi)corner)[0];
}

INLINE void place_apart(parity_place *place, const gr_bound_texture *t, vi texel)
{
    const sampler_traits k = {.access = ACCESS_TILES};
    const mip_level level = {.row_step = splat_i(t->levels.row_step[0])};
    vi x = texel & 0xffff, y = texel >> 16;
    vi columns[2] = {column_term(t, k, (x + 1) & ~1), column_term(t, k, x | 1)};
    vi rows[2] = {row_term(k, &level, (y + 1) & ~1), row_term(k, &level, y | 1)};
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        place->index[tap] = columns[tap & 1] + rows[tap >> 1];
}

/* Like window_at, with a lane for each vector. */
INLINE void find_panes(parity_places *places, const gr_bound_texture *t, int count)
{
    const sampler_traits k = {.access = ACCESS_TILES};
    const mip_level level = base_level(&t->levels);
    for (int first = 0; first < count; first += LANES) {
        vi corner = max_i(load_i(&places->corner[first]), splat_i(0)), left = corner & 0xffff,
           top = corner >> 16;
        vi columns[2] = {column_term(t, k, left),
                         column_term(t, k, min_i(left + PANE_WIDTH, level.size[0] - 1) & -PANE_WIDTH)};
        vi rows[2] = {row_term(k, &level, top),
                      row_term(k, &level, min_i(top + PANE_HEIGHT, level.size[1] - 1) & -PANE_HEIGHT)};
        UNROLL
        for (int i = 0; i < 4; i++)
            store_i(&places->pane[i][first], columns[i & 1] + rows[i >> 1]);
    }
}

/* Each step is a loop of its own, since a processor overlaps only short iterations. */
INLINE void place_by_parity(parity_places *restrict places, const gr_bound_texture *t,
                            const gr_lookup *lookup, bool as_floats)
{
    const int size[2] = {t->levels.size[0][0], t->levels.size[1][0]};
    parity_place *end = places->at, *place;
    EACH_MEMBER (vector, lookup->vectors) {
        UNROLL
        for (int axis = 0; axis < 2; axis++) {
            vf position = fine_position(floor_coordinate(lookup->coord[axis][vector]),
                                        splat_f((float)size[axis] * 0x1p16F));
            end->position[axis] =
                round_down_to_int(clamp_fine_position(position, splat_f((float)(size[axis] - 1) * 0x1p16F)));
        }
        end++;
    }
    for (place = places->at; place < end; place++)
        weigh_by_parity(place->weight, place->position[0], place->position[1], as_floats);
    int count = 0;
    memset(places->corner, 0, sizeof places->corner);
    EACH_MEMBER (vector, lookup->vectors) {
        place = &places->at[count];
        /* At the last texel the second tap has no weight, and the one before the first stands in for it. */
        vi texel = min_signed_s(join_pair(place->position[0] >> 16, place->position[1]),
                                splat_i((size[0] - 2) | (size[1] - 2) << 16));
        int32_t corner = HAS_WINDOWS ? fit_parity_window(place, texel, lookup->live[vector]) : NO_WINDOW;
        if (corner == NO_WINDOW)
            place_apart(place, t, texel);
        places->corner[count++] = corner;
    }
    if (HAS_WINDOWS)
        find_panes(places, t, count);
}

INLINE void load_by_parity(vi taps[4], const uint32_t *plane, const parity_places *places, size_t i)
{
    const parity_place *place = &places->at[i];
    if (!HAS_WINDOWS || __builtin_expect(places->corner[i] == NO_WINDOW, 0)) {
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            taps[tap] = load_word(plane, &place->index[tap], sizeof *plane);
        return;
    }
    load_window(taps, plane,
                &(window){{places->pane[0][i], places->pane[1][i], places->pane[2][i], places->pane[3][i]}});
    transpose_quads(taps);
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        taps[tap] = permute_i(taps[tap], load_i((const char *)place->index + tap));
}

#endif
