/* Unfiltered reads, in two short loops: the caller finds each vector's texels, and then all are read. */
#ifndef GR_SAMPLER_POINT_H
#define GR_SAMPLER_POINT_H

#include "rasterizer/sampler/sample.h"
#include "rasterizer/sampler/window.h"

typedef enum point_source { POINT_SKIPPED, POINT_OFFSETS, POINT_WINDOW } point_source;

typedef struct point_place {
    vi index; /* offsets, or indices in the window */
    vm outside;
    point_source source;
    window window;
} point_place;

#define gr_read_points GR_IN_VARIANT(gr_read_points)
#define gr_write_missing_channels GR_IN_VARIANT(gr_write_missing_channels)

/* Takes a place per vector. Lanes that are outside get the border, or without it zeros. */
void gr_read_points(const gr_bound_texture *texture, const gr_lookup *lookup, const point_place *places,
                    bool border);
/* Channels that the format lacks are 0, and alpha 1. */
void gr_write_missing_channels(const gr_bound_texture *texture, const gr_lookup *lookup);

/* A bit for each word of a texel that holds a channel of the lookup. */
INLINE unsigned needed_words(const gr_bound_texture *t, const gr_lookup *lookup, int channels)
{
    unsigned words = 0;
    UNROLL
    for (int place = 0; place < 4; place++)
        words |= (unsigned)(place < channels && lookup->out[t->order[place]])
                 << (place >> t->places_per_word_shift);
    return words;
}

INLINE bool may_use_window(sampler_traits k)
{
    return k.access == ACCESS_TILES && k.kind == GR_TEXTURE_2D && !k.mips;
}

/* The texel must be within the level. Finding a window pays only if it saves 32 loads. */
INLINE void place_point(point_place *place, const gr_bound_texture *t, sampler_traits k,
                        const mip_level *level, const vi texel[3], vm live)
{
    vi index[4];
    if (may_use_window(k) && k.bytes * LANES >= 128 &&
        fit_window(&place->window, index, t, (vi[2]){texel[0], texel[0]}, (vi[2]){texel[1], texel[1]},
                   live)) {
        place->source = POINT_WINDOW;
        place->index = index[0];
    } else {
        place->source = POINT_OFFSETS;
        place->index = texel_offset(t, k, level, texel[0], texel[1], texel[2]);
    }
}

#endif
