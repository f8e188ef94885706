/* Where a lookup's results go. */
#ifndef GR_SAMPLER_CHANNELS_H
#define GR_SAMPLER_CHANNELS_H

#include "rasterizer/sampler/sample.h"
#include "rasterizer/sampler/texel.h"

/* The rows of the channels in each stored place; NULL for one that is unused or not stored. */
typedef struct channel_rows {
    vf *row[4];
    int first_word, end_word; /* the words of a texel that hold them */
} channel_rows;

INLINE channel_rows stored_channels(const gr_bound_texture *t, sampler_traits k, const gr_lookup *lookup)
{
    channel_rows rows = {.end_word = 1};
    UNROLL
    for (int place = 0; place < 4; place++)
        if (place < k.channels)
            rows.row[place] = lookup->out[k.channels < 4 ? place : t->order[place]];
    if (k.type == TEXEL_FLOAT && k.channels > 1) {
        rows.first_word = rows.row[0] ? 0 : rows.row[1] ? 1 : rows.row[2] ? 2 : k.channels - 1;
        rows.end_word = rows.row[3] ? 4 : rows.row[2] ? 3 : rows.row[1] ? 2 : 1;
    } else if (k.bytes == 8 && k.channels == 4) {
        rows.end_word = rows.row[2] || rows.row[3] ? 2 : 1;
    }
    return rows;
}

/* Channels that the format lacks are 0, and alpha is 1 where there is a texel. */
INLINE void write_missing_channels(sampler_traits k, const gr_lookup *lookup, int vector, vm inside)
{
    UNROLL
    for (int channel = 1; channel < 4; channel++)
        if (channel >= k.channels && lookup->out[channel])
            lookup->out[channel][vector] = select_f(inside, splat_f(channel == 3 ? 1 : 0), splat_f(0));
}

INLINE void write_decoded(sampler_traits k, const channel_rows *rows, int vector, const vi words[4])
{
    UNROLL
    for (int place = 0; place < 4; place++)
        if (rows->row[place])
            rows->row[place][vector] = decode_channel(k, words, place);
}

/* Writes unfiltered texels. It tests the type once, and the commonest come first. */
INLINE void write_texels(sampler_traits k, const channel_rows *rows, int vector, const vi words[4])
{
    if (k.type == TEXEL_UNORM8)
        write_decoded((sampler_traits){.type = TEXEL_UNORM8}, rows, vector, words);
    else if (k.type == TEXEL_HALF)
        write_decoded((sampler_traits){.type = TEXEL_HALF}, rows, vector, words);
    else if (k.type == TEXEL_FLOAT)
        write_decoded((sampler_traits){.type = TEXEL_FLOAT}, rows, vector, words);
    else
        write_decoded(k, rows, vector, words);
}

#endif
