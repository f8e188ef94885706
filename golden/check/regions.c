/* A region is a group of touching cells, each of which has a failed texel. */
#include "golden/check/regions.h"
#include <stdlib.h>

enum { CELL_SIZE = 8 };

typedef struct cells {
    gr_region *at; /* texels is 0 once a cell has joined a region */
    int *stack;
    int across, down;
} cells;

void gr_join_regions(gr_region *region, gr_region other)
{
    if (!region->texels) {
        *region = other;
        return;
    }
    int right = region->x + region->width, bottom = region->y + region->height;
    right = other.x + other.width > right ? other.x + other.width : right;
    bottom = other.y + other.height > bottom ? other.y + other.height : bottom;
    int x = other.x < region->x ? other.x : region->x, y = other.y < region->y ? other.y : region->y;
    *region = (gr_region){x, y, right - x, bottom - y, region->texels + other.texels};
}

static gr_region flood(const cells *grid, int start)
{
    gr_region region = {0};
    int depth = 0;
    grid->stack[depth++] = start;
    while (depth > 0) {
        int centre = grid->stack[--depth];
        for (int i = 0; i < 9; i++) {
            int x = centre % grid->across + i % 3 - 1, y = centre / grid->across + i / 3 - 1;
            int cell = y * grid->across + x;
            if (x < 0 || y < 0 || x >= grid->across || y >= grid->down || !grid->at[cell].texels)
                continue;
            gr_join_regions(&region, grid->at[cell]);
            grid->at[cell].texels = 0;
            grid->stack[depth++] = cell;
        }
    }
    return region;
}

static void keep_if_large(gr_verdict *verdict, gr_region region)
{
    verdict->region_count++;
    for (int i = 0; i < GR_MAX_REGIONS; i++)
        if (region.texels > verdict->regions[i].texels) {
            gr_region smaller = verdict->regions[i];
            verdict->regions[i] = region;
            region = smaller;
        }
}

bool gr_find_regions(gr_verdict *verdict, const uint8_t *marks, gr_mark mark, int width, int height,
                     gr_error *err)
{
    cells grid = {.across = (width + CELL_SIZE - 1) / CELL_SIZE,
                  .down = (height + CELL_SIZE - 1) / CELL_SIZE};
    int count = grid.across * grid.down;
    grid.at = calloc((size_t)count, sizeof *grid.at);
    grid.stack = calloc((size_t)count + 1, sizeof *grid.stack);
    bool ok = grid.at && grid.stack;
    for (int y = 0; ok && y < height; y++)
        for (int x = 0; x < width; x++)
            if (*marks++ == mark)
                gr_join_regions(&grid.at[y / CELL_SIZE * grid.across + x / CELL_SIZE],
                                (gr_region){x, y, 1, 1, 1});
    for (int cell = 0; ok && cell < count; cell++)
        if (grid.at[cell].texels)
            keep_if_large(verdict, flood(&grid, cell));
    free(grid.at);
    free(grid.stack);
    return ok || gr_fail(err, GR_ERROR_MEMORY, "no memory to compare the images");
}
