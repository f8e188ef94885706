/* The squares that an image is cut into, and their statistics. Errors that are allowed in single texels
 * average out over an area, and bugs do not.
 *
 * In memory an area is a row-major grid of 2x2 quads, which a surface fills by plain copies. Where the image
 * cuts it short, its words are 0. */
#ifndef GR_GOLDEN_AREA_H
#define GR_GOLDEN_AREA_H

#include "rasterizer/goldrast.h"

enum {
    GR_BLOCK_SIZE = 6, /* any patch of 12x12 texels holds a whole block */
    GR_BLOCKS_ACROSS = 4,
    GR_AREA_SIZE = GR_BLOCK_SIZE * GR_BLOCKS_ACROSS,
    GR_AREA_BLOCKS = GR_BLOCKS_ACROSS * GR_BLOCKS_ACROSS,
    GR_AREA_TEXELS = GR_AREA_SIZE * GR_AREA_SIZE,
};

typedef struct gr_area {
    int index;
    int x, y, width, height; /* smaller at the right and the bottom */
} gr_area;

/* One word of each texel. An area has as many planes as its format has words. */
typedef uint32_t gr_plane[GR_AREA_TEXELS];

/* One channel of an area, as gr_decode_texels gives it. */
typedef struct gr_area_values {
    _Alignas(64) float texels[GR_AREA_TEXELS];
    float mean;
    float spread[GR_AREA_BLOCKS]; /* greatest minus least; 0 for a block that the image cuts short */
} gr_area_values;

/* The place in an area of its texel (x, y). */
static inline int gr_area_place(int x, int y)
{
    return (y >> 1) * 2 * GR_AREA_SIZE + (x >> 1) * 4 + (y & 1) * 2 + (x & 1);
}

/* In 32 bits, rounding noise would count as detail. */
static inline bool gr_has_detail(const gr_format_info *format)
{
    return format->bits[0] <= 16;
}

int gr_area_count(const gr_image *image);
int gr_area_rows(const gr_image *image);
gr_area gr_area_at(const gr_image *image, int index);
gr_area gr_area_holding(const gr_image *image, int x, int y);
/* Whether the area lies in a window, which is made of whole areas or else is not enabled. */
bool gr_area_is_within(gr_area area, gr_rect window);

/* Whether two images of one size have the same format, and the same bits in an area. */
bool gr_same_area(const gr_image *a, const gr_image *b, gr_area area);
void gr_gather_area(gr_plane *planes, const gr_image *image, gr_area area);
/* Fills values for each of the first channels. */
void gr_read_area(gr_area_values *values, int channels, const gr_image *image, gr_area area);

#endif
