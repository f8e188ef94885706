/* Unfiltered reads, in two short loops: the caller finds each vector's texels, and then all are read. */
#ifndef GR_SAMPLER_POINT_H
#define GR_SAMPLER_POINT_H

#include "rasterizer/sampler/sample.h"
#include "rasterizer/sampler/window.h"

typedef struct point_places {
    vi offset[BATCH_VECTORS];
    vm outside[BATCH_VECTORS];
    uint64_t vectors; /* the set of those that are to be read */
} point_places;

#define gr_read_points GR_IN_VARIANT(gr_read_points)
#define gr_write_missing_channels GR_IN_VARIANT(gr_write_missing_channels)

/* Lanes that are outside get the border, or without it zeros. */
void gr_read_points(const gr_bound_texture *texture, const gr_lookup *lookup, const point_places *places,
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

#endif
