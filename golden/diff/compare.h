/* Comparing two images of one size, in any formats, by their values. */
#ifndef GR_GOLDEN_DIFF_COMPARE_H
#define GR_GOLDEN_DIFF_COMPARE_H

#include "rasterizer/goldrast.h"

/* A pair of values agrees if it is within any of these. Negative ones are off. */
typedef struct gr_diff_limits {
    double absolute, relative;
    double ulps; /* in steps of the coarser format */
} gr_diff_limits;

typedef enum gr_agreement { GR_EQUAL, GR_WITHIN_LIMITS, GR_DIFFERENT } gr_agreement;

typedef struct gr_diff_inputs {
    const gr_image *images; /* two */
    const gr_file_info *infos;
    gr_diff_limits limits;
    float *differences;  /* optional: gets |A - B| as RGBA; start it as zeros */
    uint8_t *agreements; /* optional: gets a gr_agreement per texel; likewise */
} gr_diff_inputs;

/* A NaN against a number counts as an infinite difference. */
typedef struct gr_diff_summary {
    size_t tolerated, different;    /* texels */
    size_t nonfinite;               /* values that differ where one of the two is NaN or infinite */
    int min_x, min_y, max_x, max_y; /* around the different texels */
    int worst_x, worst_y;
    double worst;      /* the difference there */
    double largest[4]; /* per channel, tolerated or not */
    double largest_ulps;
} gr_diff_summary;

gr_diff_summary gr_diff_images(gr_context *ctx, const gr_diff_inputs *inputs);

#endif
