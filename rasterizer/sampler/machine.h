/* The sampler's operations that depend on the instruction set. Each has a portable form. */
#ifndef GR_SAMPLER_MACHINE_H
#define GR_SAMPLER_MACHINE_H

#include "rasterizer/lanes/gather.h"
#include "rasterizer/lanes/shorts.h"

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

/* Whether any lane has any of the bits. */
INLINE bool has_bits(vi a, vi bits)
{
#if LANES == 8
    return !_mm256_testz_si256((__m256i)a, (__m256i)bits);
#else
    return any(nonzero(a & bits));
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

/* The same in FLOAT_DOWN, for any value. One that does not fit gives INT32_MIN. */
INLINE vi round_down_to_int(vf a)
{
#if LANES == 16
    return (vi)_mm512_cvtps_epi32(a);
#elif LANES == 8
    return (vi)_mm256_cvtps_epi32(a);
#elif defined(__x86_64__)
    return (vi)_mm_cvtps_epi32(a);
#else
    return select_i(lt_f(abs_f(a), splat_f(0x1p31F)), floor_to_int(a), splat_i(INT32_MIN));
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

/* Entry index % (4 * LANES) of four vectors. */
INLINE vi permute_four(const vi table[4], vi index)
{
#if LANES == 16
    vi low = (vi)_mm512_permutex2var_epi32((__m512i)table[0], (__m512i)index, (__m512i)table[1]);
    vi high = (vi)_mm512_permutex2var_epi32((__m512i)table[2], (__m512i)index, (__m512i)table[3]);
    return select_i(_mm512_test_epi32_mask((__m512i)index, (__m512i)splat_i(32)), high, low);
#elif LANES == 8
    vm odd = (vm)((vu)index << 28), high = (vm)((vu)index << 27); /* select_i reads only the top bit */
    return select_i(high, select_i(odd, permute_i(table[3], index), permute_i(table[2], index)),
                    select_i(odd, permute_i(table[1], index), permute_i(table[0], index)));
#else
    return gather_i(table, index & 15);
#endif
}

#endif
