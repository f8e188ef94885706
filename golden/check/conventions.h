/* The ways in which users can declare that their captures differ from the targets. */
#ifndef GR_GOLDEN_CONVENTIONS_H
#define GR_GOLDEN_CONVENTIONS_H

#include "golden/target.h"

/* What a capture holds in place of the depth z: z, 1 - z, (z + 1) / 2, or 2 z - 1. */
typedef enum gr_depth_convention {
    GR_DEPTH_SAME,
    GR_DEPTH_REVERSED,
    GR_DEPTH_UPPER_HALF,
    GR_DEPTH_SIGNED
} gr_depth_convention;

typedef struct gr_conventions {
    bool flip_y, swap_red_blue, linear, premultiplied;
    gr_depth_convention depth;
    bool low_precision, missing_channels;
} gr_conventions;

/* Whether the conventions change this target's values, and not just their places. */
bool gr_alters_values(const gr_conventions *conventions, const gr_target *target);
/* What a capture holds for a channel of one of the target's texels. */
float gr_as_captured(const gr_conventions *conventions, const gr_target *target, const float texel[4],
                     int channel);
/* The reverse; alpha must not be 0. */
float gr_as_stored(const gr_conventions *conventions, const gr_target *target, float value, float alpha,
                   int channel);

#endif
