/* Statistics of the squares that an image is cut into. Errors that are allowed in single texels
 * average out over an area, and bugs do not. */
#ifndef GR_GOLDEN_AREA_H
#define GR_GOLDEN_AREA_H

#include "rasterizer/goldrast.h"
#include "rasterizer/lanes/lanes.h"

enum {
    GR_BLOCK_SIZE = 6, /* any patch of 12x12 texels holds a whole block */
    GR_BLOCKS_ACROSS = 4,
    GR_AREA_SIZE = GR_BLOCK_SIZE * GR_BLOCKS_ACROSS,
    GR_AREA_BLOCKS = GR_BLOCKS_ACROSS * GR_BLOCKS_ACROSS,
};

/* The four channels of a texel, in the baseline's lanes. */
typedef vf gr_rgba;

typedef struct gr_area {
    int index;
    int x, y, width, height; /* smaller at the right and the bottom */
} gr_area;

typedef struct gr_area_values {
    gr_rgba texels[GR_AREA_SIZE][GR_AREA_SIZE];
    gr_rgba mean;
    gr_rgba spread[GR_AREA_BLOCKS]; /* greatest minus least; 0 for a block that the image cuts short */
} gr_area_values;

/* What renderings have spanned. */
typedef struct gr_area_range {
    gr_rgba low_mean, high_mean, least_spread[GR_AREA_BLOCKS];
} gr_area_range;

int gr_area_count(const gr_image *image);
gr_area gr_area_at(const gr_image *image, int index);
/* Whether two images of one size have the same format, and the same bits in an area. */
bool gr_same_area(const gr_image *a, const gr_image *b, gr_area area);
void gr_read_area(gr_area_values *values, const gr_image *image, gr_area area);

/* Each gives `known` if `other` is NaN. */
static inline gr_rgba gr_lesser(gr_rgba known, gr_rgba other)
{
    return min_f(other, known);
}

static inline gr_rgba gr_greater(gr_rgba known, gr_rgba other)
{
    return max_f(other, known);
}

#endif
