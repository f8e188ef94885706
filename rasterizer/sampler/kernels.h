/* The combinations of traits that get a kernel of their own. Each is the one sampling routine with
 * those traits constant. Binding takes one of linear.h, or else the first that fits, or else the generic
 * kernel. */
#ifndef GR_SAMPLER_KERNELS_H
#define GR_SAMPLER_KERNELS_H

#include "rasterizer/sampler/texture.h"

enum { ANY = -1 };

/* clang-format off */
#define SAMPLER_KERNELS(X) \
    /* name          type        channels bytes access     kind           filter compare mips */ \
    X(shadow_target, ANY,           1,   4,   ACCESS_TILES, GR_TEXTURE_2D, FILTER_LINEAR, 1, 0) \
    X(rgba8_target,  TEXEL_UNORM8,  4,   4,   ACCESS_TILES, GR_TEXTURE_2D, FILTER_LINEAR, 0, 0) \
    X(half_target,   TEXEL_HALF,    ANY, ANY, ACCESS_TILES, GR_TEXTURE_2D, FILTER_LINEAR, 0, 0) \
    X(float_target,  TEXEL_FLOAT,   ANY, ANY, ACCESS_TILES, GR_TEXTURE_2D, FILTER_LINEAR, 0, 0) \
    X(point_target,  ANY,           ANY, ANY, ACCESS_TILES, GR_TEXTURE_2D, FILTER_POINT,  0, 0)
/* clang-format on */

#define KERNEL_ENUMERATOR(name, ...) KERNEL_##name,
enum { KERNEL_GENERIC, KERNEL_ROWS, KERNEL_CLAMPED_FLOATS, SAMPLER_KERNELS(KERNEL_ENUMERATOR) KERNEL_COUNT };

/* A texture's traits, with those that a kernel fixes replaced. */
static inline __attribute__((always_inline)) sampler_traits fix_traits(sampler_traits fixed,
                                                                       sampler_traits own)
{
#define FIXED(trait) .trait = (int8_t)(fixed.trait == ANY ? own.trait : fixed.trait)
    return (sampler_traits){FIXED(type), FIXED(channels), FIXED(bytes),   FIXED(access),
                            FIXED(kind), FIXED(filter),   FIXED(compare), FIXED(mips)};
#undef FIXED
}

#endif
