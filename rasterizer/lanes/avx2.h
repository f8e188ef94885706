/* The operations of lanes.h for AVX2, with FMA, F16C and BMI2. */
#ifndef GR_LANES_AVX2_H
#define GR_LANES_AVX2_H

#include "rasterizer/lanes/vector_mask.h"
#include <immintrin.h>

INLINE vi select_i(vm m, vi a, vi b)
{
    return (vi)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)m);
}

INLINE unsigned mask_bits(vm m)
{
    return (unsigned)_mm256_movemask_ps((__m256)m);
}

INLINE vf min_f(vf a, vf b)
{
    return _mm256_min_ps(a, b);
}

INLINE vf max_f(vf a, vf b)
{
    return _mm256_max_ps(a, b);
}

INLINE vf sqrt_f(vf a)
{
    return _mm256_sqrt_ps(a);
}

INLINE vi zip_low(vi a, vi b)
{
    return (vi)_mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
}

INLINE vi zip_high(vi a, vi b)
{
    return (vi)_mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
}

INLINE vi zip_low64(vi a, vi b)
{
    return (vi)_mm256_unpacklo_epi64((__m256i)a, (__m256i)b);
}

INLINE vi zip_high64(vi a, vi b)
{
    return (vi)_mm256_unpackhi_epi64((__m256i)a, (__m256i)b);
}

INLINE vi min_i(vi a, vi b)
{
    return (vi)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE vi max_i(vi a, vi b)
{
    return (vi)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

INLINE vu min_u(vu a, vu b)
{
    return (vu)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE vu max_u(vu a, vu b)
{
    return (vu)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

INLINE vf floor_f(vf a)
{
    return _mm256_round_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

INLINE vf trunc_f(vf a)
{
    return _mm256_round_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

INLINE vf rint_f(vf a)
{
    return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

INLINE vd exact_fma_d(vd a, vd b, vd c)
{
    return _mm256_fmadd_pd(a, b, c);
}

INLINE vs multiply_high(vs a, vs b)
{
    return (vs)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

INLINE vd low_d(vf a)
{
    return _mm256_cvtps_pd(_mm256_castps256_ps128(a));
}

INLINE vd high_d(vf a)
{
    return _mm256_cvtps_pd(_mm256_extractf128_ps(a, 1));
}

INLINE vf narrow_d(vd low, vd high)
{
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
}

INLINE vi permute_i(vi table, vi index)
{
    return (vi)_mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index);
}

INLINE vi gather_i(const void *words, vi index)
{
    return (vi)_mm256_i32gather_epi32(words, (__m256i)index, 4);
}

/* For each mask, a nibble with the index of each of its lanes. */
extern const uint32_t gr_lanes_of_mask[256];

INLINE vi compress_i(vm m, vi a)
{
    return permute_i(a,
                     (vi)(((vu){0} + gr_lanes_of_mask[mask_bits(m)]) >> (vu){0, 4, 8, 12, 16, 20, 24, 28}));
}

INLINE vf shuffle_quads(vf a, vi index)
{
    return _mm256_permutevar_ps(a, (__m256i)index);
}

INLINE vf repeat_quad(const float four[4])
{
    return _mm256_set_m128(_mm_loadu_ps(four), _mm_loadu_ps(four));
}

INLINE vi join_quads(const vi4 quads[2])
{
    return (vi)_mm256_set_m128i((__m128i)quads[1], (__m128i)quads[0]);
}

INLINE void split_quads(vi4 quads[2], vi a)
{
    quads[0] = (vi4)_mm256_castsi256_si128((__m256i)a);
    quads[1] = (vi4)_mm256_extracti128_si256((__m256i)a, 1);
}

#endif
