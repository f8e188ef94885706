/* Lanes as pairs of 16-bit numbers. */
#ifndef GR_LANES_SHORTS_H
#define GR_LANES_SHORTS_H

#include "rasterizer/lanes/lanes.h"

/* The larger and the smaller of each two 16-bit numbers. */
#if LANES == 16
#define OF_SHORTS(op, a, b) (vs) _mm512_##op##_epu16((__m512i)(a), (__m512i)(b))
#define OF_SIGNED_SHORTS(op, a, b) (vi) _mm512_##op##_epi16((__m512i)(a), (__m512i)(b))
#elif LANES == 8
#define OF_SHORTS(op, a, b) (vs) _mm256_##op##_epu16((__m256i)(a), (__m256i)(b))
#define OF_SIGNED_SHORTS(op, a, b) (vi) _mm256_##op##_epi16((__m256i)(a), (__m256i)(b))
#elif defined(__aarch64__)
#define OF_SHORTS(op, a, b) (vs) v##op##q_u16((uint16x8_t)(a), (uint16x8_t)(b))
#define OF_SIGNED_SHORTS(op, a, b) (vi) v##op##q_s16((int16x8_t)(a), (int16x8_t)(b))
#else
#define OF_SHORTS(op, a, b) ((vs)OF_SIGNED_SHORTS(op, (a) ^ 0x8000, (b) ^ 0x8000) ^ 0x8000)
#define OF_SIGNED_SHORTS(op, a, b) (vi) _mm_##op##_epi16((__m128i)(a), (__m128i)(b))
#endif

INLINE vs max_s(vs a, vs b)
{
    return OF_SHORTS(max, a, b);
}

INLINE vs min_s(vs a, vs b)
{
    return OF_SHORTS(min, a, b);
}

INLINE vi max_signed_s(vi a, vi b)
{
    return OF_SIGNED_SHORTS(max, a, b);
}

INLINE vi min_signed_s(vi a, vi b)
{
    return OF_SIGNED_SHORTS(min, a, b);
}

/* The low half of one and the high half of the other. */
INLINE vi join_pair(vi low, vi high)
{
#if LANES == 8
    return (vi)_mm256_blend_epi16((__m256i)low, (__m256i)high, 0xaa);
#else
    return (low & 0xffff) | (high & ~0xffff);
#endif
}

#endif
