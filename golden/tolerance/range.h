/* What a conformant GPU may store in one target: a range for each texel, and for each block of texels. */
#ifndef GR_GOLDEN_RANGE_H
#define GR_GOLDEN_RANGE_H

#include "golden/target.h"
#include "golden/tolerance/area.h"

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
    gr_area_range *areas;
} gr_range;

/* Takes over the reference, even on failure. A range that starts zeroed can always be freed. */
bool gr_range_create(gr_range *range, gr_context *ctx, const gr_target *target, gr_image reference,
                     bool exact, gr_error *err);
void gr_range_free(gr_range *range);
/* Widens the range to hold one more rendering. */
void gr_range_include(gr_range *range, gr_context *ctx, const gr_image *image);

/* The values that one channel of a texel may have; texel is y * width + x. */
gr_interval gr_allowed(const gr_range *range, size_t texel, int channel);

/* The same for the mean of an area, and the least spread that one of its blocks may have. */
gr_interval gr_allowed_mean(const gr_range *range, gr_area area, int channel);
float gr_least_spread(const gr_range *range, gr_area area, int block, int channel);

/* The largest code of a normalized channel, 1 for stencil, and 0 for floats. */
float gr_code_scale(const gr_format_info *format, int channel);
/* The difference between neighbouring values of a channel, near this one. */
float gr_format_step(const gr_format_info *format, int channel, float value);

/* The share of texels that have a channel whose range is wider than this. */
double gr_share_wider_than(const gr_range *range, float width);

#endif
