/* What a conformant GPU may store in one target: a range for each texel, and for each block of texels. */
#ifndef GR_GOLDEN_RANGE_H
#define GR_GOLDEN_RANGE_H

#include "golden/target.h"

/* Any patch of 12x12 texels holds a whole block. */
enum { GR_BLOCK_SIZE = 6 };

typedef struct gr_interval {
    float low, high;
} gr_interval;

/* Values are those of gr_decode_texels. */
typedef struct gr_range {
    const gr_target *target;
    gr_image reference;
    int channels;
    bool exact; /* only the reference's own bits are allowed */

    /* What the renderings so far have spanned. Ask gr_allowed for a texel's range. */
    float *low, *high;
    struct gr_block_ranges *blocks;
} gr_range;

/* The values that one channel of a texel may have; texel is y * width + x. */
gr_interval gr_allowed(const gr_range *range, size_t texel, int channel);

/* The share of texels that have a channel whose range is wider than this. */
double gr_share_wider_than(const gr_range *range, float width);

#endif
