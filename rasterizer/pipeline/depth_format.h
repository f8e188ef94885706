/* How the depth formats hold a depth. */
#ifndef GR_PIPELINE_DEPTH_FORMAT_H
#define GR_PIPELINE_DEPTH_FORMAT_H

#include "rasterizer/api/image.h"
#include "rasterizer/lanes/lanes.h"

INLINE bool is_float(gr_format format)
{
    return format == GR_FORMAT_D32F || format == GR_FORMAT_D32F_S8;
}

/* z, from 0 to 1, as the format holds it. The UNORM formats do not round to nearest. */
INLINE vi depth_code(gr_format format, vf z)
{
    if (is_float(format))
        return (vi)z;
    if (format == GR_FORMAT_D16) {
        vi u = to_int(z * 0x1p20F);
        return (u - (u >> 16) + 7) >> 4;
    }
    vi u = to_int(z * 0x1p28F);
    return (u + 8 - select_i(lt_i(splat_i(0xffffff), u), (u + 0xffffff) >> 24, splat_i(0))) >> 4;
}

INLINE vi stored_code(gr_format format, vi word)
{
    return format == GR_FORMAT_D24S8 ? (vi)((vu)word >> 8) : word & INT32_MAX;
}

#endif
