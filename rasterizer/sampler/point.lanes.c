/* Reading and decoding the texels of unfiltered lookups. */
#include "rasterizer/sampler/point.h"
#include "rasterizer/sampler/load.h"
#include "rasterizer/sampler/texel.h"

enum { SORTS_PLACES = LANES > 8 }; /* with fewer lanes it does not pay */

/* The vectors from a lookup's first live one to its last. */
typedef struct span {
    int first, end;
} span;

INLINE span span_of(const gr_lookup *lookup)
{
    uint64_t set = lookup->vectors;
    return set ? (span){__builtin_ctzll(set), 64 - __builtin_clzll(set)} : (span){0};
}

INLINE void decode_row(vf *out, const vi *words, span vectors, sampler_traits k, int place)
{
    _Pragma("GCC unroll 2") for (int v = vectors.first; v < vectors.end; v++) out[v] =
        decode_channel(k, words[v], place);
}

static NOINLINE void decode_rare_type(vf *out, const vi *words, span vectors, sampler_traits k, int place)
{
    for (int v = vectors.first; v < vectors.end; v++)
        out[v] = decode_channel(k, words[v], place);
}

INLINE void decode_halves(vf *low, vf *high, const vi *words, span vectors)
{
    _Pragma("GCC unroll 2") for (int v = vectors.first; v < vectors.end; v++)
    {
        vf both[2];
        from_halves(both, words[v]);
        low[v] = both[0];
        high[v] = both[1];
    }
}

void gr_decode_word(const gr_bound_texture *t, const gr_lookup *lookup, const vi *words, int word)
{
    sampler_traits k = t->traits;
    const span vectors = span_of(lookup);
    int shift = t->places_per_word_shift;
    for (int place = word << shift; place < (word + 1) << shift && place < k.channels; place++) {
        vf *out = lookup->out[t->order[place]];
        if (!out)
            continue;
        if (k.type == TEXEL_UNORM8)
            decode_row(out, words, vectors, (sampler_traits){.type = TEXEL_UNORM8}, place);
        else if (k.type == TEXEL_HALF && place % 2)
            decode_row(out, words, vectors, (sampler_traits){.type = TEXEL_HALF}, 1);
        else if (k.type == TEXEL_HALF && place + 1 < k.channels && lookup->out[t->order[place + 1]])
            decode_halves(out, lookup->out[t->order[++place]], words, vectors);
        else if (k.type == TEXEL_HALF)
            decode_row(out, words, vectors, (sampler_traits){.type = TEXEL_HALF}, 0);
        else if (k.type == TEXEL_DEPTH24)
            decode_row(out, words, vectors, (sampler_traits){.type = TEXEL_DEPTH24}, 0);
        else if (k.type != TEXEL_FLOAT)
            decode_rare_type(out, words, vectors, k, place);
        else if (words != (vi *)out)
            decode_row(out, words, vectors, (sampler_traits){.type = TEXEL_FLOAT}, 0);
    }
}

void gr_write_missing_channels(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    for (int channel = (uint8_t)texture->traits.channels; channel < 4; channel++)
        for (int vector = 0; lookup->out[channel] && vector < lookup->count; vector++)
            lookup->out[channel][vector] = splat_f(channel == 3 ? 1 : 0);
}

INLINE void decode_rows(const word_rows *rows, const gr_bound_texture *t, const gr_lookup *lookup)
{
    for (int word = 0; t->traits.type != TEXEL_FLOAT && word < 4; word++)
        if (rows->word[word])
            gr_decode_word(t, lookup, rows->word[word], word);
    if (t->traits.channels < 4)
        gr_write_missing_channels(t, lookup);
}

void gr_decode_rows(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    word_rows rows;
    find_word_rows(&rows, texture, lookup);
    decode_rows(&rows, texture, lookup);
}

INLINE vm leaves_pane(vi offset, uint32_t of)
{
    return lt_i(splat_i(LANES - 1), offset ^ (int32_t)of);
}

/* Neighbouring pixels mostly read neighbouring texels, and two permutes are cheaper than a load per lane. */
INLINE void sort_places(point_places *places)
{
    uint64_t scattered = 0;
    EACH_MEMBER (vector, SORTS_PLACES ? places->vectors : 0) {
        const uint32_t *lane = lanes_in_memory(&places->offset[vector]);
        vm left = leaves_pane(places->offset[vector], lane[0]);
        int other = __builtin_ctz(mask_bits(left) | 1U << (LANES - 1));
        scattered |= (uint64_t)any(left & leaves_pane(places->offset[vector], lane[other])) << vector;
        places->in_other_pane[vector] = left;
        places->other_lane[vector] = (uint8_t)other;
    }
    places->in_two_panes = SORTS_PLACES ? ~scattered : 0;
    places->sorted = true;
}

INLINE void read_plane(vi *words, const uint32_t *plane, const point_places *places, uint64_t vectors,
                       int32_t outside)
{
    EACH_MEMBER (vector, SORTS_PLACES ? vectors & places->in_two_panes : 0) {
        const uint32_t *lane = lanes_in_memory(&places->offset[vector]);
        vi first = load_i(plane + (lane[0] & (uint32_t)-LANES)), index = places->offset[vector];
        vi other = load_i(plane + (lane[places->other_lane[vector]] & (uint32_t)-LANES));
        words[vector] =
            select_i(places->in_other_pane[vector], permute_i(other, index), permute_i(first, index));
    }
    EACH_MEMBER (vector, vectors & ~places->in_two_panes)
        words[vector] = load_word(plane, &places->offset[vector], sizeof *plane);
    EACH_MEMBER (vector, places->all_inside ? 0 : vectors)
        words[vector] = select_i(places->outside[vector], splat_i(outside), words[vector]);
}

static void read_rows(const word_rows *rows, const gr_bound_texture *t, const point_places *places,
                      const int32_t outside[4])
{
    EACH_MEMBER (vector, places->vectors) {
        vi words[4] = {0};
        load_from_rows(words, t->memory, &places->offset[vector], t->traits.bytes);
        UNROLL
        for (int word = 0; word < 4; word++)
            if (rows->word[word])
                rows->word[word][vector] =
                    select_i(places->outside[vector], splat_i(outside[word]), words[word]);
    }
}

void gr_read_points(const gr_bound_texture *texture, const gr_lookup *lookup, point_places *places,
                    bool border)
{
    static const int32_t zeros[4] = {0}; /* every format decodes them as 0 */
    const int32_t *outside = border ? texture->border : zeros;
    bool tiles = texture->traits.access == ACCESS_TILES;
    uint64_t vectors = places->vectors & lookup->vectors;
    word_rows rows;
    find_word_rows(&rows, texture, lookup);
    if (!tiles)
        read_rows(&rows, texture, places, outside);
    else if (!places->sorted)
        sort_places(places);
    for (int word = 0; tiles && word < 4; word++)
        if (rows.word[word])
            read_plane(rows.word[word], plane_of(texture, word), places, vectors, outside[word]);
    decode_rows(&rows, texture, lookup);
    if (texture->traits.channels == 4)
        return;
    EACH_MEMBER (vector, !border && lookup->out[3] && !places->all_inside ? vectors : 0)
        lookup->out[3][vector] = select_f(places->outside[vector], splat_f(0), splat_f(1));
}
