/* Placing the footprints of a linear lookup in rows (texture.h), where the margin does the wrapping.
 *
 * This runs in FLOAT_DOWN.
 * All lanes of a footprint are in one level, whose sizes are then scalars. A vector gets a footprint in
 * every level that any of its lanes needs, and the other lanes have no share in it. */
#ifndef GR_SAMPLER_ROW_PLACES_H
#define GR_SAMPLER_ROW_PLACES_H

#include "rasterizer/sampler/address.h"
#include "rasterizer/sampler/filter.h"
#include "rasterizer/sampler/sample.h"

enum {
    MAX_VECTOR_PLACES = 2 * GR_MAX_LEVELS,
    MAX_ROW_PLACES = 2 * BATCH_VECTORS + MAX_VECTOR_PLACES,
};

typedef struct row_place {
    vi offset; /* of the first tap */
    tap_pairs weights;
    int row_step; /* if there are LODs */
    int vector;   /* if this is its last footprint, and otherwise -1 */
} row_place;

/* What a kernel may fix at compile time. */
typedef struct row_traits {
    row_wrap wrap;
    bool mips, volume;
} row_traits;

typedef struct placing {
    row_traits k;
    int level_count;
    const char *memory;
    size_t texel_bytes;
    const row_level *levels;
    bool repeats[3];
    vi least; /* of the positions so far, which is INT32_MIN if one did not fit */
} placing;

INLINE vf row_coordinate(const placing *p, vf s, int axis)
{
    return p->k.wrap == ROWS_ANY ? floor_coordinate(p->repeats[axis] ? max_f(s - floor_f(s), splat_f(0)) : s)
                                 : s;
}

/* The first tap in the high half, and the second one's share in the byte below. */
INLINE vi row_position(placing *p, vf coordinate, const row_level *level, int axis)
{
    vf position = fine_position(coordinate, splat_f(level->scale[axis]));
    if (p->k.wrap == ROWS_ANY ? !p->repeats[axis] : p->k.wrap == ROWS_CLAMP)
        position = clamp_fine_position(position, splat_f(level->last_center[axis]));
    vi fixed = round_down_to_int(position);
    if (p->k.wrap == ROWS_REPEAT)
        p->least = min_i(p->least, fixed);
    return fixed;
}

/* Places a footprint in each slice, and returns the next free place. Both halves hold the share. */
INLINE row_place *place_in_level(row_place *place, placing *p, const vf coordinates[3],
                                 const row_level *level, vs share)
{
    vi x = row_position(p, coordinates[0], level, 0), y = row_position(p, coordinates[1], level, 1);
    vi texel = join_pair((vi)((vu)x >> 16), y);
    if (p->k.wrap == ROWS_REPEAT)
        texel &= level->last_texel;
    vi offset = dot16(texel, splat_i(level->steps)) + level->start;
    vs fraction_x = second_byte_twice(x), fraction_y = second_byte_twice(y);
    if (!p->k.volume) {
        place->offset = offset;
        place->weights = paired_weights(share, fraction_x, fraction_y, !p->k.mips);
        if (p->k.mips) {
            place->row_step = level->row_step;
            place->vector = -1;
        }
        return place + 1;
    }
    vi z = row_position(p, coordinates[2], level, 2), size = splat_i(level->depth);
    axis_taps layers = p->k.wrap == ROWS_ANY
                           ? margin_taps(z >> 8, size, GR_WRAP_REPEAT, true)
                           : (axis_taps){{z >> 16 & (size - 1), ((z >> 16) + 1) & (size - 1)}};
    vs far = p->k.mips ? far_slice_share(share, second_byte_twice(z)) : second_byte_twice(z);
    UNROLL
    for (int slice = 0; slice < 2; slice++) {
        place[slice].offset = offset + layers.texel[slice] * level->layer_step;
        place[slice].weights = paired_weights(slice ? far : share - far, fraction_x, fraction_y, false);
        place[slice].vector = -1;
    }
    return place + 2;
}

/* For lanes that are not all between the same two levels. */
INLINE row_place *place_in_many_levels(row_place *place, placing *p, const vf coordinates[3], vi lod, vm live)
{
    vi lods = select_i(live, lod, splat_i(lod[__builtin_ctz(mask_bits(live) | 1U << (LANES - 1))]));
    for (int level = 0; level < p->level_count; level++) {
        vi share = max_i(256 - max_i(lods - 256 * level, 256 * level - lods), splat_i(0));
        if (any(nonzero(share)))
            place = place_in_level(place, p, coordinates, &p->levels[level], (vs)(share | share << 16));
    }
    return place;
}

/* In the finer level, each batch reads mostly new lines. The first and the last lane are opposite corners. */
INLINE void prefetch_corners(const placing *p, const row_place *place, const row_level *level)
{
    const uint32_t *lane = lanes_in_memory(&place->offset);
    UNROLL
    for (int corner = 0; corner < LANES; corner += LANES == 16 ? 5 : LANES - 1) {
        const char *texel = p->memory + lane[corner] * p->texel_bytes;
        __builtin_prefetch(texel);
        __builtin_prefetch(texel + (size_t)level->row_step * p->texel_bytes);
    }
}

INLINE row_place *place_in_mips(row_place *place, placing *p, const vf coordinates[3], const vi *lod,
                                const vm *live)
{
    int first = (*lod)[0] >> 8;
    const row_level *level = &p->levels[first];
    vi beyond = *lod - level->lod; /* the next level's share */
    if (__builtin_expect(has_bits(beyond, splat_i(~255)), 0))
        return place_in_many_levels(place, p, coordinates, *lod, *live);
    vs share = (vs)join_pair(beyond, beyond << 16);
    place = place_in_level(place, p, coordinates, level, 256 - share);
    prefetch_corners(p, place - 1, level);
    return has_bits(beyond, beyond) ? place_in_level(place, p, coordinates, level + 1, share) : place;
}

/* Places as many of the vectors as there is room for, and takes them out of the set. Returns the end of
 * the places, or under ROWS_REPEAT NULL if a coordinate is too large or NaN. */
INLINE row_place *place_in_rows(row_place places[MAX_ROW_PLACES], uint64_t *vectors,
                                const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods,
                                row_traits k)
{
    const row_level base = texture->row_levels[0];
    const gr_wrap *wrap = texture->sampler.wrap;
    const vf *u = lookup->coord[0], *v = lookup->coord[1], *w = lookup->coord[2];
    const vm *live = lookup->live;
    placing p = {k,
                 texture->level_count,
                 texture->memory,
                 (size_t)texture->traits.bytes,
                 texture->row_levels,
                 {wrap[0] == GR_WRAP_REPEAT, wrap[1] == GR_WRAP_REPEAT, wrap[2] == GR_WRAP_REPEAT}};
    row_place *place = places;
    uint64_t left = *vectors;
    for (; left && (!k.mips || place <= places + MAX_ROW_PLACES - MAX_VECTOR_PLACES); left &= left - 1) {
        size_t vector = (size_t)__builtin_ctzll(left);
        const vf coordinates[3] = {row_coordinate(&p, u[vector], 0), row_coordinate(&p, v[vector], 1),
                                   k.volume ? row_coordinate(&p, w[vector], 2) : splat_f(0)};
        place = k.mips ? place_in_mips(place, &p, coordinates, &lods[vector], &live[vector])
                       : place_in_level(place, &p, coordinates, &base, (vs){0} + 256);
        place[-1].vector = (int)vector;
    }
    if (any(eq_i(p.least, splat_i(INT32_MIN))))
        return NULL;
    *vectors = left;
    return place;
}

#endif
