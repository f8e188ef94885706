/* How render targets lie in memory.
 *
 * A texel is its format's bytes, padded with zeros to 1, 2 or 4 words. An image is a row-major grid
 * of 64x64 tiles. A tile has a plane per word, and a plane is a row-major grid of 4x4 blocks, each
 * four 2x2 quads in Morton order. So 4, 8 or 16 consecutive words are a rectangle of whole quads,
 * one layout serves every vector width, and an offset is a term in x plus a term in y. */
#ifndef GR_CORE_SURFACE_H
#define GR_CORE_SURFACE_H

#include "rasterizer/api/run.h"

enum {
    TILE_SHIFT = 6,
    TILE_SIZE = 1 << TILE_SHIFT,
    TILE_PIXELS = TILE_SIZE * TILE_SIZE,
    PLANE_WORDS = TILE_PIXELS + 16, /* a spare cache line keeps planes out of each other's sets */
};

/* The offset within a plane of pixel (x, y) of the tile, for scalars and for lanes. */
#define PLANE_OFFSET_X(x) (((x)&60) << 2 | ((x)&2) << 1 | ((x)&1))
#define PLANE_OFFSET_Y(y) (((y)&60) << 6 | ((y)&2) << 2 | ((y)&1) << 1)

/* Their inverses. */
#define PLANE_X(offset) (((offset) >> 2 & 60) | ((offset) >> 1 & 2) | ((offset)&1))
#define PLANE_Y(offset) (((offset) >> 6 & 60) | ((offset) >> 2 & 2) | ((offset) >> 1 & 1))

/* One mip level: an image per sample of each layer, one after another. */
typedef struct gr_surface {
    uint32_t *words; /* aligned to 64 bytes */
    int width, height, tiles_x, tiles_y;
    int planes, samples;
    size_t image_words;
} gr_surface;

/* The memory of one of a run's textures. */
typedef struct gr_storage {
    const gr_texture *texture;
    bool is_target;                   /* some pass writes it */
    gr_surface levels[GR_MAX_LEVELS]; /* if it is a target */
    struct gr_texels *texels;         /* otherwise its data, laid out for the sampler */
} gr_storage;

/* Everything but the words. */
gr_surface gr_surface_layout(const gr_texture *texture, int level);

typedef struct gr_surface_copy {
    const gr_surface *surface;
    int layer, sample;
    void *texels; /* laid out like a gr_image */
    size_t texel_bytes;
    bool to_surface;
} gr_surface_copy;

void gr_copy_surface(gr_context *ctx, gr_surface_copy copy);

static inline uint32_t *surface_tile(const gr_surface *surface, int layer, int sample, int tile_x, int tile_y)
{
    return surface->words + (size_t)(layer * surface->samples + sample) * surface->image_words +
           (size_t)(tile_y * surface->tiles_x + tile_x) * (size_t)surface->planes * PLANE_WORDS;
}

#endif
