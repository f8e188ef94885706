/* Reading stored texels. Bits beyond a texel's last byte are arbitrary. */
#ifndef GR_SAMPLER_LOAD_H
#define GR_SAMPLER_LOAD_H

#include "rasterizer/sampler/address.h"
#include "rasterizer/sampler/channels.h"

static NOINLINE __attribute__((unused)) void load_planes(vi words[4], const uint32_t *memory, vi offset,
                                                         int first, int end)
{
    lane_list list;
    list_lanes(&list, offset);
    for (int word = first; word < end; word++)
        words[word] = load_word(memory + word * PLANE_WORDS, &list, sizeof *memory);
}

static NOINLINE __attribute__((unused)) void load_from_rows(vi words[4], const void *memory, vi offset,
                                                            int bytes)
{
    lane_list list;
    list_lanes(&list, offset);
    if (bytes <= 4)
        words[0] = load_word(memory, &list, (size_t)bytes);
    else
        load_four_words(words, memory, &list, (size_t)bytes);
}

/* One texel per lane. */
INLINE void load_texels(vi words[4], const gr_bound_texture *t, sampler_traits k, const channel_rows *rows,
                        vi offset)
{
    if (k.access == ACCESS_TILES)
        load_planes(words, t->memory, offset, rows->first_word, rows->end_word);
    else
        load_from_rows(words, t->memory, offset, k.bytes);
}

/* From rows, the texels (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1), given the first one's offset. */
INLINE void load_footprint(vi taps[4][4], const void *memory, int bytes, vi offset, vi row_step)
{
    lane_list list;
    vi loaded[4];
    list_lanes(&list, offset);
    if (bytes == 1) {
        vu word = (vu)load_word(memory, &list, 1);
        taps[0][0] = (vi)word;
        taps[1][0] = (vi)(word >> 16);
        taps[2][0] = (vi)(word >> 8);
        taps[3][0] = (vi)(word >> 24);
    } else if (bytes == 2) {
        load_four_words(loaded, memory, &list, 2);
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            taps[tap][0] = (vi)((vu)loaded[tap & 1] >> (tap >> 1) * 16);
    } else if (bytes == 4) {
        load_four_words(loaded, memory, &list, 4);
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            taps[tap][0] = loaded[(tap & 1) * 2 + (tap >> 1)];
    } else if (bytes == 8) {
        UNROLL
        for (int tap = 0; tap < 4; tap += 2) {
            if (tap)
                list_lanes(&list, offset + row_step);
            load_four_words(loaded, memory, &list, 8);
            UNROLL
            for (int i = 0; i < 4; i++)
                taps[tap + (i >> 1)][i & 1] = loaded[i];
        }
    } else {
        for (int tap = 0; tap < 4; tap++)
            load_from_rows(taps[tap], memory, offset + (tap & 1) + (tap & 2 ? row_step : splat_i(0)), bytes);
    }
}

#endif
