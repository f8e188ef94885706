/* Walks an image as floats, a cache-sized run of texels at a time:
 *
 *     for (gr_span span = {0}; gr_next_span(&span, image);)
 */
#ifndef GR_GOLDEN_SPAN_H
#define GR_GOLDEN_SPAN_H

#include "rasterizer/api/image.h"

enum { GR_SPAN_TEXELS = 256 };

typedef struct gr_span {
    size_t first, count;
    float rgba[GR_SPAN_TEXELS][4];
} gr_span;

static inline const uint8_t *gr_texel_address(const gr_image *image, size_t index)
{
    return (const uint8_t *)image->texels + index * (size_t)gr_format_describe(image->format)->bytes;
}

static inline bool gr_next_span(gr_span *span, const gr_image *image)
{
    span->first += span->count;
    size_t left = (size_t)image->width * (size_t)image->height - span->first;
    span->count = left < GR_SPAN_TEXELS ? left : GR_SPAN_TEXELS;
    gr_decode_texels(span->rgba[0], image->format, gr_texel_address(image, span->first), span->count);
    return span->count > 0;
}

#endif
