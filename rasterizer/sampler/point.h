/* Unfiltered reads, in two short loops: the caller finds each vector's texels, and then all are read. */
#ifndef GR_SAMPLER_POINT_H
#define GR_SAMPLER_POINT_H

#include "rasterizer/sampler/sample.h"
#include "rasterizer/sampler/window.h"

INLINE void start_places(point_places *places, uint64_t vectors)
{
    places->vectors = vectors;
    places->all_inside = places->sorted = false;
}

/* Where each word of the texels waits to be decoded; NULL if no channel needs it. */
typedef struct word_rows {
    vi *word[4];
} word_rows;

/* Floats need no decoding. Other words wait in the row of one of their channels. */
INLINE void find_word_rows(word_rows *rows, const gr_bound_texture *t, const gr_lookup *lookup)
{
    *rows = (word_rows){0};
    UNROLL
    for (int place = 0; place < 4; place++)
        if (place < t->traits.channels && lookup->out[t->order[place]])
            rows->word[place >> t->places_per_word_shift] = (vi *)lookup->out[t->order[place]];
}

/* `at` is any integers. */
INLINE void place_fetch(point_places *places, int vector, const gr_bound_texture *t, sampler_traits k,
                        const mip_level *level, const vu at[3], vm inside)
{
    vi texel[3] = {0};
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis == 2 && k.kind != GR_TEXTURE_3D)
            break;
        texel[axis] = (vi)min_u(at[axis], (vu)level->size[axis] - 1);
        inside &= eq_i(texel[axis], (vi)at[axis]);
    }
    places->outside[vector] = mask_not(inside);
    places->offset[vector] = texel_offset(t, k, level, texel[0], texel[1], texel[2]);
}

#define gr_decode_word GR_IN_VARIANT(gr_decode_word)
#define gr_decode_rows GR_IN_VARIANT(gr_decode_rows)
#define gr_read_points GR_IN_VARIANT(gr_read_points)
#define gr_write_missing_channels GR_IN_VARIANT(gr_write_missing_channels)

/* Lanes that are outside get the border, or without it zeros. */
void gr_read_points(const gr_bound_texture *texture, const gr_lookup *lookup, point_places *places,
                    bool border);
/* Decodes the channels of one word. The words may lie in the row of the last. */
void gr_decode_word(const gr_bound_texture *texture, const gr_lookup *lookup, const vi *words, int word);
/* Completes a lookup whose words all wait in their rows. */
void gr_decode_rows(const gr_bound_texture *texture, const gr_lookup *lookup);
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
