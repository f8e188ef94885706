/* Linear, clamped lookups in level 0 of a target of halves or floats. Neighbouring texels are usually so
 * alike that block floating point loses nothing; the others go to the whole rule in filter_float.h. */
#include "rasterizer/sampler/filter_float.h"
#include "rasterizer/sampler/linear.h"
#include "rasterizer/sampler/load.h"
#include "rasterizer/sampler/parity_places.h"
#include "rasterizer/sampler/point.h"

static NOINLINE void place_lookup(parity_places *places, const gr_bound_texture *t, const gr_lookup *lookup)
{
    if (t->traits.type == TEXEL_HALF)
        place_by_parity(places, t, lookup, true);
    else
        place_by_parity(places, t, lookup, false);
}

/* One word of the taps, in their usual order. */
INLINE void read_in_order(footprint *f, const uint32_t *plane, const parity_places *places, size_t i)
{
    vi taps[4];
    load_by_parity(taps, plane, places, i);
    vm odd_x = nonzero(places->at[i].position[0] & 1 << 16),
       odd_y = nonzero(places->at[i].position[1] & 1 << 16);
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        f->words[tap][0] = select_i(odd_y, select_i(odd_x, taps[tap ^ 3], taps[tap ^ 2]),
                                    select_i(odd_x, taps[tap ^ 1], taps[tap]));
    f->share = splat_i(256);
    f->fraction[0] = places->at[i].position[0] >> 8 & 255;
    f->fraction[1] = places->at[i].position[1] >> 8 & 255;
    split_weights(f, true);
}

static NOINLINE vf filter_unlike_floats(const uint32_t *plane, const parity_places *places, size_t i)
{
    footprint f;
    read_in_order(&f, plane, places, i);
    return filter_floats(
        &f, &(tap_values){{(vf)f.words[0][0], (vf)f.words[1][0], (vf)f.words[2][0], (vf)f.words[3][0]}}, 1,
        1);
}

static NOINLINE void write_unlike_halves(vf *low, vf *high, int vector, const uint32_t *plane,
                                         const parity_places *places, size_t i)
{
    footprint f;
    read_in_order(&f, plane, places, i);
    write_half_pair((sampler_traits){.type = TEXEL_HALF}, (vf *[]){low, high}, vector, &f, 1, 0);
}

/* Floats that have one exponent and no sign are weighed and rounded like the integers of their bits. */
static void filter_float_plane(vf *out, const uint32_t *plane, const parity_places *places, uint64_t vectors)
{
    size_t i = 0;
    EACH_MEMBER (vector, vectors) {
        vi taps[4];
        load_by_parity(taps, plane, places, i);
        vi unlike = (taps[0] ^ taps[1]) | (taps[0] ^ taps[2]) | (taps[0] ^ taps[3]) |
                    mask_to_int(lt_u(splat_u(FLOAT_INFINITY - 1), (vu)taps[0]));
        if (has_bits(unlike, splat_i(~0x7fffff))) {
            out[vector] = filter_unlike_floats(plane, places, i++);
            continue;
        }
        vi sum = splat_i(128);
        UNROLL
        for (int tap = 1; tap < 4; tap++)
            sum += (taps[tap] - taps[0]) * places->at[i].weight[tap];
        out[vector] = (vf)(taps[0] + (sum >> 8)) + 0.0F; /* the addition flushes denormals */
        i++;
    }
}

/* The halves that are not 0 where the taps are neither all +0, nor all normal numbers without a sign and
 * within four exponents of each other. */
INLINE vi unlike_halves(const vi taps[4])
{
    vs most = max_s(max_s((vs)taps[0], (vs)taps[1]), max_s((vs)taps[2], (vs)taps[3]));
    vs least = min_s(min_s((vs)taps[0], (vs)taps[1]), min_s((vs)taps[2], (vs)taps[3])) & HALF_INFINITY;
    vs limit = min_s(least + 0x13ff, (vs){0} + (HALF_INFINITY - 1)) & ~(vs)(least == 0);
    return (vi)(max_s(most, limit) ^ limit);
}

/* A half's bits, moved to those of a float, are its value times 2^-112. Weights are in 1/256. */
INLINE vf sum_alike_halves(const vi taps[4], const parity_place *place, int half)
{
    vf sums[2];
    UNROLL
    for (int tap = 0; tap < 4; tap++) {
        vf value = (vf)dot16(taps[tap], splat_i(1 << 13 << 16 * half)), weight = (vf)place->weight[tap];
        sums[tap & 1] = tap < 2 ? value * weight : exact_fma_f(value, weight, sums[tap & 1]);
    }
    return round_normal_half_away((sums[0] + sums[1]) * 0x1p104F);
}

static void filter_half_plane(vf *low, vf *high, const uint32_t *plane, const parity_places *places,
                              uint64_t vectors)
{
    const vi used = splat_i((low ? 0xffff : 0) | (high ? ~0xffff : 0));
    size_t i = 0;
    EACH_MEMBER (vector, vectors) {
        vi taps[4];
        load_by_parity(taps, plane, places, i);
        if (has_bits(unlike_halves(taps), used)) {
            write_unlike_halves(low, high, vector, plane, places, i++);
            continue;
        }
        if (low)
            low[vector] = sum_alike_halves(taps, &places->at[i], 0);
        if (high)
            high[vector] = sum_alike_halves(taps, &places->at[i], 1);
        i++;
    }
}

void gr_sample_float_target(const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods)
{
    (void)lods;
    parity_places places;
    channel_rows out;
    if (find_channel_rows(&out, texture, lookup, texture->traits.channels))
        gr_write_missing_channels(texture, lookup);
    set_float_mode(FLOAT_DOWN);
    place_lookup(&places, texture, lookup);
    set_float_mode(FLOAT_NEAREST);
    for (int word = 0; word < 4; word++) {
        const uint32_t *plane = plane_of(texture, word);
        if (texture->traits.type == TEXEL_FLOAT && out.row[word])
            filter_float_plane(out.row[word], plane, &places, lookup->vectors);
        else if (texture->traits.type == TEXEL_HALF && word < 2 &&
                 (out.row[2 * word] || out.row[2 * word + 1]))
            filter_half_plane(out.row[2 * word], out.row[2 * word + 1], plane, &places, lookup->vectors);
    }
}
