/* The sampler's operations that depend on the instruction set. Each has a portable form. */
#ifndef GR_SAMPLER_MACHINE_H
#define GR_SAMPLER_MACHINE_H

#include "rasterizer/lanes/lanes.h"

/* The product of the low 16 bits plus that of the high 16 bits, all signed. So also a fast product of
 * two small numbers, if one is not negative. */
INLINE vi dot16(vi a, vi b)
{
#if LANES == 16
    return (vi)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif LANES == 8
    return (vi)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
    return (vi)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    return ((vi)((vu)a << 16) >> 16) * ((vi)((vu)b << 16) >> 16) + (a >> 16) * (b >> 16);
#endif
}

/* a * b + c, where the product is exact. */
INLINE vf exact_fma_f(vf a, vf b, vf c)
{
#if LANES == 16
    return _mm512_fmadd_ps(a, b, c);
#elif LANES == 8
    return _mm256_fmadd_ps(a, b, c);
#else
    return a * b + c;
#endif
}

/* The value must fit, or be NaN, which gives a multiple of 2^31. */
INLINE vi floor_to_int(vf a)
{
#if LANES == 16
    return (vi)_mm512_cvt_roundps_epi32(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif LANES == 8
    return (vi)_mm256_cvttps_epi32(floor_f(a));
#elif defined(__x86_64__)
    vi whole = (vi)_mm_cvttps_epi32(a);
    return whole + (a < to_float(whole));
#else
    return (vi)vcvtmq_s32_f32((float32x4_t)a);
#endif
}

/* table[index], for an index below 16. */
INLINE vi look_up16(const int32_t table[16], vi index)
{
#if LANES == 16
    return permute_i(load_i(table), index);
#elif LANES == 8
    return select_i(index < 8, permute_i(load_i(table), index), permute_i(load_i(table + 8), index));
#else
    return gather_i(table, index);
#endif
}

/* A vector's lanes in memory. Loading them one by one is faster than extracting them. */
typedef struct lane_list {
    _Alignas(vi) uint32_t lane[LANES];
} lane_list;

INLINE void list_lanes(lane_list *list, vi a)
{
    store_i(list->lane, a);
    __asm__("" : "+m"(*list));
}

/* The word at byte index * scale from memory. */
INLINE vi load_word(const void *memory, const lane_list *index, size_t scale)
{
    vi4 quads[QUADS];
    UNROLL
    for (int q = 0; q < QUADS; q++) {
        int32_t words[4];
        UNROLL
        for (int i = 0; i < 4; i++)
            memcpy(&words[i], (const char *)memory + index->lane[4 * q + i] * scale, sizeof words[i]);
        quads[q] = (vi4){words[0], words[1], words[2], words[3]};
    }
    return join_quads(quads);
}

/* The four words from there. */
INLINE void load_four_words(vi out[4], const void *memory, const lane_list *index, size_t scale)
{
    UNROLL
    for (int row = 0; row < 4; row++) {
        vi4 quads[QUADS];
        UNROLL
        for (int q = 0; q < QUADS; q++)
            memcpy(&quads[q], (const char *)memory + index->lane[4 * q + row] * scale, sizeof(vi4));
        out[row] = join_quads(quads);
    }
    transpose_quads(out);
}

#endif
