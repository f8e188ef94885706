/* The operations of lanes.h for AVX-512 (F, DQ, BW and VL). */
#ifndef GR_LANES_AVX512_H
#define GR_LANES_AVX512_H

#include <immintrin.h>

/* Without optimisation some of gcc's intrinsics are macros that trip this warning themselves. */
#if !defined(__OPTIMIZE__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif

typedef __mmask16 vm;

INLINE vm lt_f(vf a, vf b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE vm le_f(vf a, vf b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE vm eq_f(vf a, vf b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

INLINE vm lt_i(vi a, vi b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE vm eq_i(vi a, vi b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE vm lt_u(vu a, vu b)
{
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

INLINE vi select_i(vm m, vi a, vi b)
{
    return (vi)_mm512_mask_blend_epi32(m, (__m512i)b, (__m512i)a);
}

INLINE vm mask_not(vm m)
{
    return (vm)~m;
}

INLINE unsigned mask_bits(vm m)
{
    return m;
}

INLINE vm mask_from_bits(unsigned bits)
{
    return (vm)bits;
}

INLINE vi mask_to_int(vm m)
{
    return (vi)_mm512_movm_epi32(m);
}

INLINE vf min_f(vf a, vf b)
{
    return _mm512_min_ps(a, b);
}

INLINE vf max_f(vf a, vf b)
{
    return _mm512_max_ps(a, b);
}

INLINE vf sqrt_f(vf a)
{
    return _mm512_sqrt_ps(a);
}

INLINE vi zip_low(vi a, vi b)
{
    return (vi)_mm512_unpacklo_epi32((__m512i)a, (__m512i)b);
}

INLINE vi zip_high(vi a, vi b)
{
    return (vi)_mm512_unpackhi_epi32((__m512i)a, (__m512i)b);
}

INLINE vi zip_low64(vi a, vi b)
{
    return (vi)_mm512_unpacklo_epi64((__m512i)a, (__m512i)b);
}

INLINE vi zip_high64(vi a, vi b)
{
    return (vi)_mm512_unpackhi_epi64((__m512i)a, (__m512i)b);
}

INLINE vi min_i(vi a, vi b)
{
    return (vi)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

INLINE vi max_i(vi a, vi b)
{
    return (vi)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

INLINE vu min_u(vu a, vu b)
{
    return (vu)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE vu max_u(vu a, vu b)
{
    return (vu)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

INLINE vf floor_f(vf a)
{
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

INLINE vf trunc_f(vf a)
{
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
}

INLINE vf rint_f(vf a)
{
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

INLINE vd exact_fma_d(vd a, vd b, vd c)
{
    return _mm512_fmadd_pd(a, b, c);
}

INLINE vs multiply_high(vs a, vs b)
{
    return (vs)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

INLINE vd low_d(vf a)
{
    return _mm512_cvtps_pd(_mm512_castps512_ps256(a));
}

INLINE vd high_d(vf a)
{
    return _mm512_cvtps_pd(_mm512_extractf32x8_ps(a, 1));
}

INLINE vf narrow_d(vd low, vd high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(low)), _mm512_cvtpd_ps(high), 1);
}

INLINE vi permute_i(vi table, vi index)
{
    return (vi)_mm512_permutexvar_epi32((__m512i)index, (__m512i)table);
}

INLINE vi gather_i(const void *words, vi index)
{
    return (vi)_mm512_i32gather_epi32((__m512i)index, words, 4);
}

INLINE vi compress_i(vm m, vi a)
{
    return (vi)_mm512_mask_compress_epi32((__m512i)a, m, (__m512i)a);
}

INLINE vf shuffle_quads(vf a, vi index)
{
    return _mm512_permutevar_ps(a, (__m512i)index);
}

INLINE vf repeat_quad(const float four[4])
{
    return (vf)_mm512_broadcast_f32x4(_mm_loadu_ps(four));
}

INLINE vi join_quads(const vi4 quads[4])
{
    __m512i a = _mm512_inserti32x4(_mm512_castsi128_si512((__m128i)quads[0]), (__m128i)quads[1], 1);
    return (vi)_mm512_inserti32x4(_mm512_inserti32x4(a, (__m128i)quads[2], 2), (__m128i)quads[3], 3);
}

INLINE void split_quads(vi4 quads[4], vi a)
{
    quads[0] = (vi4)_mm512_castsi512_si128((__m512i)a);
    quads[1] = (vi4)_mm512_extracti32x4_epi32((__m512i)a, 1);
    quads[2] = (vi4)_mm512_extracti32x4_epi32((__m512i)a, 2);
    quads[3] = (vi4)_mm512_extracti32x4_epi32((__m512i)a, 3);
}

#endif
