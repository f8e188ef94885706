/* Taps in pairs of 16 bits. With a footprint's left and right taps in one lane, and their weights
 * in another, one multiplication weighs both and adds them. */
#ifndef GR_SAMPLER_PAIRS_H
#define GR_SAMPLER_PAIRS_H

#include "rasterizer/lanes/bytes.h"
#include "rasterizer/sampler/machine.h"

/* Something of each tap of a footprint, with the left one in the low half. */
typedef struct tap_pairs {
    vi upper, lower;
} tap_pairs;

INLINE vi swap_pair(vi a)
{
#ifdef SHUFFLE_BYTES
    return SHUFFLE_BYTES(a, 0x01000302, 0x05040706, 0x09080b0a, 0x0d0c0f0e);
#else
    return (vi)((vu)a << 16 | (vu)a >> 16);
#endif
}

/* Bits 8 to 15 of a lane, in both of its halves. */
INLINE vs second_byte_twice(vi a)
{
#ifdef SHUFFLE_BYTES
    return (vs)SHUFFLE_BYTES(a, 0x80018001, 0x80058005, 0x80098009, 0x800d800d);
#else
    return (vs)((a >> 8 & 255) | (a & 0xff00) << 8);
#endif
}

/* Each 16 bytes hold two texels of four 16-bit channels. Makes a pair of each channel. */
INLINE vi pair_channels(vi texels)
{
#ifdef SHUFFLE_BYTES
    return SHUFFLE_BYTES(texels, 0x09080100, 0x0b0a0302, 0x0d0c0504, 0x0f0e0706);
#else
    return (vi)_mm_unpacklo_epi16((__m128i)texels, _mm_srli_si128((__m128i)texels, 8));
#endif
}

/* Within each 16 bytes, the even 16-bit numbers and then the odd ones. */
INLINE vi unzip_shorts(vi a)
{
#ifdef SHUFFLE_BYTES
    return SHUFFLE_BYTES(a, 0x05040100, 0x0d0c0908, 0x07060302, 0x0f0e0b0a);
#else
    return pair_channels(pair_channels(a));
#endif
}

/* The taps are signed. */
INLINE vi weigh_pairs(tap_pairs taps, tap_pairs weights)
{
    return dot16(taps.upper, weights.upper) + dot16(taps.lower, weights.lower);
}

#endif
