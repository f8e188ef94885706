#include "golden/tolerance/area.h"
#include "golden/support/span.h"
#include <math.h>

static int areas_along(int size)
{
    return (size + GR_AREA_SIZE - 1) / GR_AREA_SIZE;
}

static int cut_short(int start, int size)
{
    return size - start < GR_AREA_SIZE ? size - start : GR_AREA_SIZE;
}

int gr_area_count(const gr_image *image)
{
    return areas_along(image->width) * areas_along(image->height);
}

gr_area gr_area_at(const gr_image *image, int index)
{
    int across = areas_along(image->width), x = index % across * GR_AREA_SIZE,
        y = index / across * GR_AREA_SIZE;
    return (gr_area){index, x, y, cut_short(x, image->width), cut_short(y, image->height)};
}

static const uint8_t *row_of(const gr_image *image, gr_area area, int y)
{
    return gr_texel_address(image, (size_t)(area.y + y) * (size_t)image->width + (size_t)area.x);
}

bool gr_same_area(const gr_image *a, const gr_image *b, gr_area area)
{
    size_t bytes = (size_t)area.width * (size_t)gr_format_describe(a->format)->bytes;
    bool same = a->format == b->format;
    for (int y = 0; same && y < area.height; y++)
        same = memcmp(row_of(a, area, y), row_of(b, area, y), bytes) == 0;
    return same;
}

static gr_rgba block_spread(const gr_area_values *values, int left, int top)
{
    gr_rgba least = splat_f(INFINITY), greatest = -least;
    for (int y = top; y < top + GR_BLOCK_SIZE; y++) {
        UNROLL
        for (int x = 0; x < GR_BLOCK_SIZE; x++) {
            least = gr_lesser(least, values->texels[y][left + x]);
            greatest = gr_greater(greatest, values->texels[y][left + x]);
        }
    }
    return greatest - least;
}

void gr_read_area(gr_area_values *values, const gr_image *image, gr_area area)
{
    gr_rgba sum = {0};
    for (int y = 0; y < area.height; y++) {
        gr_decode_texels((float *)values->texels[y], image->format, row_of(image, area, y),
                         (size_t)area.width);
        gr_rgba row = {0}; /* differences keep the last bits of depth */
        for (int x = 0; x < area.width; x++)
            row += values->texels[y][x] - values->texels[0][0];
        sum += row;
    }
    values->mean = values->texels[0][0] + sum / (float)(area.width * area.height);
    for (int block = 0; block < GR_AREA_BLOCKS; block++) {
        int left = block % GR_BLOCKS_ACROSS * GR_BLOCK_SIZE, top = block / GR_BLOCKS_ACROSS * GR_BLOCK_SIZE;
        bool whole = left + GR_BLOCK_SIZE <= area.width && top + GR_BLOCK_SIZE <= area.height;
        values->spread[block] = whole ? block_spread(values, left, top) : splat_f(0);
    }
}
