/* The GPU's sRGB tables, which the sampler and the blender share (docs/hardware/output.md). */
#ifndef GR_OUTPUT_SRGB_H
#define GR_OUTPUT_SRGB_H

#include "rasterizer/lanes/lanes.h"

/* The exact curve, rounded to a multiple of 2^(srgb_shift(code) - 14). */
extern const float gr_srgb_linear[256];
/* The code of each half from 0 to 1, indexed by its bits >> 1, and padded to whole words. */
extern const uint8_t gr_srgb_code[0x3c00 / 2 + 4];

INLINE vf from_srgb(vi code)
{
    return (vf)gather_i(gr_srgb_linear, code);
}

/* From the bits of a half between +0 and 1. */
INLINE vi srgb_from_half(vi half)
{
    return gather_i(gr_srgb_code, half >> 3) >> ((half & 6) << 2) & 255;
}

INLINE vi srgb_shift(vi code)
{
    static const int32_t firsts[7] = {32, 48, 64, 96, 136, 184, 248};
    vi shift = splat_i(0);
    UNROLL
    for (int i = 0; i < 7; i++)
        shift -= mask_to_int(lt_i(splat_i(firsts[i] - 1), code));
    return shift;
}

#endif
