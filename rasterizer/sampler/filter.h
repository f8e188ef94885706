/* Weighted sums of integer texels, and depth comparison (docs/hardware/sampler.md, Filtering). */
#ifndef GR_SAMPLER_FILTER_H
#define GR_SAMPLER_FILTER_H

#include "rasterizer/sampler/machine.h"
#include "rasterizer/sampler/texel.h"

enum { MAX_FOOTPRINTS = 4 }; /* two slices of two levels */

/* Four taps, in the order (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1). */
typedef struct footprint {
    vi words[4][4]; /* by tap */
    vi weight[4];   /* in 1/256; those of all a sample's footprints add up to 256 */
    vi share;       /* their sum */
    vi fraction[2];
} footprint;

/* Where the channel in each stored place goes; NULL if it is unused or not stored. */
typedef struct channel_rows {
    vf *row[4];
} channel_rows;

/* Each split rounds one part and gives the rest to the other. No product exceeds 16 bits. */
INLINE void split_weights(footprint *f, bool share_is_256)
{
    vs share = (vs)f->share, x = (vs)f->fraction[0], y = (vs)f->fraction[1];
    vs right = share_is_256 ? x : (share * x + 128) >> 8, left = share - right;
    vs lower_right = (right * y + 128) >> 8;
    vs lower_left = share_is_256 ? y - lower_right : (left * y + 127) >> 8;
    f->weight[0] = (vi)(left - lower_left);
    f->weight[1] = (vi)(right - lower_right);
    f->weight[2] = (vi)lower_left;
    f->weight[3] = (vi)lower_right;
}

INLINE vi far_slice_share(vi share, vi fraction_z)
{
    return (dot16(share, fraction_z) + 127) >> 8;
}

/* Adds to the sums of 8-bit channels, which are 16 bits each: places 0 and 2, then 1 and 3. */
INLINE void add_unorm8(vs sums[2], const footprint *f, int channels)
{
    UNROLL
    for (int tap = 0; tap < 4; tap++) {
        vs weight = (vs)(channels > 2 ? f->weight[tap] | f->weight[tap] << 16 : f->weight[tap]);
        sums[0] += ((vs)f->words[tap][0] & 255) * weight;
        sums[1] += ((vs)f->words[tap][0] >> 8) * weight;
    }
}

/* The sum of a one-byte footprint that was loaded as one word, two taps to a multiplication. */
INLINE vs sum_paired_bytes(const footprint *f)
{
    vs word = (vs)f->words[0][0];
    return (vs)(dot16((vi)(word & 255), f->weight[0] | f->weight[1] << 16) +
                dot16((vi)(word >> 8), f->weight[2] | f->weight[3] << 16));
}

/* A sum of 8-bit codes as a 16-bit code. */
INLINE vs widen_sum8(vs sum)
{
    return sum + ((sum + 128) >> 8);
}

INLINE void write_unorm8(const channel_rows *rows, int vector, const vs sums[2], int channels)
{
    vi codes[2] = {(vi)widen_sum8(sums[0]), (vi)widen_sum8(sums[1])};
    UNROLL
    for (int place = 0; place < 4; place++)
        if (rows->row[place])
            rows->row[place][vector] = from_unorm(
                channels > 2 ? field(codes[place & 1], place >> 1 << 4, 16) : codes[place & 1], 16);
}

/* What enters the sum for the other normalised formats. */
INLINE vi filtered_code(sampler_traits k, const vi words[4], int place)
{
    if (k.type == TEXEL_UNORM16)
        return field16(words, place);
    if (k.type == TEXEL_SNORM8)
        return signed_byte(words[0], place);
    if (k.type == TEXEL_DEPTH24)
        return field(words[0], 8, 24);
    vi code = field(words[0], 10 * place, 10);
    return place == 3 ? code * 21845 : code << 6 | code >> 4;
}

INLINE vf filter_codes(sampler_traits k, const footprint *prints, int count, int place)
{
    vu total = {0};
    for (int i = 0; i < count; i++) {
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            total += (vu)filtered_code(k, prints[i].words[tap], place) * (vu)prints[i].weight[tap];
    }
    vi sum = (vi)total;
    if (k.type == TEXEL_SNORM8)
        return to_float(max_i(sum + ((sum + (sum >> 12) * 16 + 64) >> 7), splat_i(-32767))) / 32767;
    if (k.type != TEXEL_DEPTH24)
        return from_unorm((sum + 128) >> 8, 16);
    total &= ~(total >> 24); /* without the bit that would round up, the conversion truncates */
    return (to_float((vi)(total >> 8)) + to_float((vi)total & 255) * 0x1p-8F) / 0xffffff;
}

/* The sums of the two marked channels of a word, in units of 2^-22. Every tap loses the bits below
 * the shift of the largest one with weight; `kept` has the other bits set, for each channel. */
typedef struct srgb_sums {
    vi sum[2];
    vs kept;
} srgb_sums;

INLINE srgb_sums sum_srgb(const footprint *f, int word)
{
    vs weighted[4];
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        weighted[tap] = (vs)select_i(lt_i(splat_i(0), f->weight[tap]), f->words[tap][word], splat_i(0));
    weighted[0] = max_s(weighted[0], (vs){0} + MARKED_ALPHA(0)); /* if none has weight, nothing is lost */
    vs largest = max_s(max_s(weighted[0], weighted[1]), max_s(weighted[2], weighted[3]));
    srgb_sums s = {.kept = largest | -largest};
    UNROLL
    for (int tap = 0; tap < 4; tap++) {
        vi kept = (vi)((vs)f->words[tap][word] >> 1 & s.kept);
        s.sum[0] += dot16(kept, f->weight[tap]);
        s.sum[1] += dot16(kept, f->weight[tap] << 16);
    }
    return s;
}

/* Rounds a float whose last bit is spare to a half, with ties away from zero. */
INLINE vf round_half_away(vf x)
{
    return round_to_half((vf)((vi)x | 1));
}

/* The accumulator's unit is 2^-22, and 2^-18 from the first level that has a shift of 4 or more. */
INLINE srgb_sums add_srgb_level(srgb_sums total, srgb_sums near, srgb_sums far)
{
    total.kept &= near.kept & far.kept;
    UNROLL
    for (int half = 0; half < 2; half++) {
        vi keep = (vi)((vu)total.kept << (28 - 16 * half)) >> 31 | ~15;
        total.sum[half] = (total.sum[half] & keep) + (near.sum[half] & keep) + (far.sum[half] & keep);
    }
    return total;
}

/* Color is rounded to a half, with ties away from zero. No sum is fine enough for a denormal one. */
INLINE vf srgb_result(vi sum, int place)
{
    if (place == 3)
        return from_unorm((vi)widen_sum8((vs)sum), 16);
    return (vf)(((vi)(to_float(sum) * 0x1p-22F) + 0x1000) & ~0x1fff);
}

/* The reference as the texels are compared with it: for normalised depth, a whole code. */
INLINE vf depth_reference(sampler_traits k, vf z)
{
    if (k.type != TEXEL_UNORM16 && k.type != TEXEL_DEPTH24)
        return z;
    bool wide = k.type == TEXEL_DEPTH24;
    vi fixed = to_int(saturate_f(z) * (wide ? 0x1p28F : 0x1p20F));
    vi top = fixed >> (wide ? 24 : 16);
    return to_float((fixed - top + 7 - (wide ? mask_to_int(eq_i(top, splat_i(0))) : splat_i(0))) >> 4);
}

INLINE vf stored_depth(sampler_traits k, vi word)
{
    return k.type == TEXEL_DEPTH24   ? to_float(field(word, 8, 24))
           : k.type == TEXEL_UNORM16 ? to_float(word & 0xffff)
                                     : (vf)word;
}

INLINE vm depth_passes(gr_compare compare, vf reference, vf texel)
{
    switch (compare) {
    case GR_COMPARE_LESS:
        return lt_f(reference, texel);
    case GR_COMPARE_EQUAL:
        return eq_f(reference, texel);
    case GR_COMPARE_LESS_EQUAL:
        return le_f(reference, texel);
    case GR_COMPARE_GREATER:
        return lt_f(texel, reference);
    case GR_COMPARE_NOT_EQUAL:
        return mask_not(eq_f(reference, texel));
    case GR_COMPARE_GREATER_EQUAL:
        return le_f(texel, reference);
    case GR_COMPARE_ALWAYS:
        return mask_full();
    default:
        return mask_none();
    }
}

INLINE vi weigh_passing(const footprint *f, gr_compare compare, vf reference, const vf depths[4])
{
    vi sum = splat_i(0);
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        sum += select_i(depth_passes(compare, reference, depths[tap]), f->weight[tap], splat_i(0));
    return sum;
}

/* The weight of the taps that pass. */
INLINE vi compare_footprint(sampler_traits k, const footprint *f, gr_compare compare, vf reference)
{
    vf depths[4];
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        depths[tap] = stored_depth(k, f->words[tap][0]);
    if (compare == GR_COMPARE_LESS_EQUAL)
        return weigh_passing(f, GR_COMPARE_LESS_EQUAL, reference, depths);
    if (compare == GR_COMPARE_LESS)
        return weigh_passing(f, GR_COMPARE_LESS, reference, depths);
    return weigh_passing(f, compare, reference, depths);
}

#endif
