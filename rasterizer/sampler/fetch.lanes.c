/* Unfiltered reads, lookups by integer coordinates, and texture sizes. */
#include "rasterizer/sampler/load.h"
#include "rasterizer/sampler/point.h"
#include "rasterizer/sampler/texel.h"

/* Where each word of the texels waits to be decoded; NULL if no channel needs it. */
typedef struct word_rows {
    vi *word[4];
} word_rows;

/* Floats need no decoding. Other words wait in the row of one of their channels. */
INLINE void find_word_rows(word_rows *rows, const gr_bound_texture *t, const gr_lookup *lookup)
{
    *rows = (word_rows){0};
    for (int place = 0; place < t->traits.channels; place++)
        if (lookup->out[t->order[place]])
            rows->word[place >> t->places_per_word_shift] = (vi *)lookup->out[t->order[place]];
}

/* One word of each vector's texels: a row, or else a tile's plane at the places of a batch. */
typedef struct word_source {
    const vi *row;
    const uint32_t *plane;
    const int32_t *quad;
    const bool *whole;
} word_source;

INLINE void decode_as(sampler_traits k, const gr_bound_texture *t, const gr_lookup *lookup, word_source from,
                      int first_place, int places)
{
    vf *out[4] = {0};
    UNROLL
    for (int i = 0; i < places; i++)
        out[i] = first_place + i < t->traits.channels ? lookup->out[t->order[first_place + i]] : NULL;
    for (int vector = 0, count = lookup->count; vector < count; vector++) {
        vi word = from.row ? from.row[vector]
                           : load_quads(from.plane, &from.quad[vector * QUADS], from.whole[vector]);
        if (!from.row)
            prefetch_below(from.plane + from.quad[vector * QUADS]);
        UNROLL
        for (int i = 0; i < places; i++)
            if (out[i])
                out[i][vector] = decode_channel(k, word, k.type == TEXEL_SRGB ? first_place + i : i);
    }
}

static NOINLINE void decode_rare_type(const gr_bound_texture *t, const gr_lookup *lookup, word_source from,
                                      int word)
{
    int shift = t->places_per_word_shift;
    decode_as(t->traits, t, lookup, from, word << shift, shift == 1 ? 2 : 4);
}

INLINE void decode_word(const gr_bound_texture *t, const gr_lookup *lookup, word_source from, int word)
{
    if (t->traits.type == TEXEL_UNORM8)
        decode_as((sampler_traits){.type = TEXEL_UNORM8}, t, lookup, from, 0, 4);
    else if (t->traits.type == TEXEL_HALF)
        decode_as((sampler_traits){.type = TEXEL_HALF}, t, lookup, from, 2 * word, 2);
    else if (t->traits.type == TEXEL_DEPTH24)
        decode_as((sampler_traits){.type = TEXEL_DEPTH24}, t, lookup, from, 0, 1);
    else if (t->traits.type != TEXEL_FLOAT)
        decode_rare_type(t, lookup, from, word);
    else if (!from.row)
        decode_as((sampler_traits){.type = TEXEL_FLOAT}, t, lookup, from, word, 1);
}

void gr_write_missing_channels(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    for (int channel = (uint8_t)texture->traits.channels; channel < 4; channel++)
        for (int vector = 0; lookup->out[channel] && vector < lookup->count; vector++)
            lookup->out[channel][vector] = splat_f(channel == 3 ? 1 : 0);
}

static void read_plane(vi *words, const uint32_t *plane, const point_place *places, int count,
                       int32_t outside)
{
    for (int vector = 0; vector < count; vector++) {
        const point_place *place = &places[vector];
        vi word = splat_i(0), panes[4];
        if (HAS_WINDOWS && place->source == POINT_WINDOW) {
            load_window(panes, plane, &place->window);
            word = permute_four(panes, place->index);
        } else if (place->source == POINT_OFFSETS) {
            word = load_word(plane, &place->index, sizeof *plane);
        }
        words[vector] = select_i(place->outside, splat_i(outside), word);
    }
}

static void read_rows(const word_rows *rows, const gr_bound_texture *t, const point_place *places, int count,
                      const int32_t outside[4])
{
    for (int vector = 0; vector < count; vector++) {
        vi words[4] = {0};
        if (places[vector].source != POINT_SKIPPED)
            load_from_rows(words, t->memory, &places[vector].index, t->traits.bytes);
        UNROLL
        for (int word = 0; word < 4; word++)
            if (rows->word[word])
                rows->word[word][vector] =
                    select_i(places[vector].outside, splat_i(outside[word]), words[word]);
    }
}

void gr_read_points(const gr_bound_texture *texture, const gr_lookup *lookup, const point_place *places,
                    bool border)
{
    static const int32_t zeros[4] = {0}; /* every format decodes them as 0 */
    const int32_t *outside = border ? texture->border : zeros;
    bool tiles = texture->traits.access == ACCESS_TILES;
    word_rows rows;
    find_word_rows(&rows, texture, lookup);
    if (!tiles)
        read_rows(&rows, texture, places, lookup->count, outside);
    for (int word = 0; word < 4; word++) {
        if (!rows.word[word])
            continue;
        if (tiles)
            read_plane(rows.word[word], plane_of(texture, word), places, lookup->count, outside[word]);
        decode_word(texture, lookup, (word_source){rows.word[word]}, word);
    }
    if (texture->traits.channels == 4)
        return;
    gr_write_missing_channels(texture, lookup);
    for (int vector = 0; !border && lookup->out[3] && vector < lookup->count; vector++)
        lookup->out[3][vector] = select_f(places[vector].outside, splat_f(0), splat_f(1));
}

/* `at` is any integers, without the lookup's offset. */
INLINE void place_fetch(point_place *place, const gr_bound_texture *t, sampler_traits k,
                        const gr_lookup *lookup, const mip_level *level, const vi at[3], vm live)
{
    vi texel[3] = {0};
    vm inside = mask_full();
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        if (axis == 2 && k.kind != GR_TEXTURE_3D)
            break;
        vu wanted = (vu)at[axis] + (uint32_t)(axis < 2 ? lookup->offset[axis] : 0);
        texel[axis] = clamp_i((vi)wanted, splat_i(0), level->size[axis] - 1);
        inside &= eq_i(texel[axis], (vi)wanted);
    }
    place->outside = mask_not(inside);
    place->source = POINT_SKIPPED;
    if (any(live))
        place_point(place, t, k, level, texel, live);
}

INLINE void fetch_with(const gr_bound_texture *texture, const gr_lookup *lookup, sampler_traits k)
{
    point_place places[ROW_VECTORS];
    const mip_level base = base_level(&texture->levels);
    for (int vector = 0; vector < lookup->count; vector++) {
        vi at[3] = {(vi)lookup->coord[0][vector], (vi)lookup->coord[1][vector],
                    k.kind == GR_TEXTURE_3D ? (vi)lookup->coord[2][vector] : splat_i(0)};
        vi lod = k.mips ? (vi)lookup->lod[vector] : splat_i(0);
        vm has_level = k.mips ? lt_u((vu)lod, splat_u((uint32_t)texture->level_count)) : mask_full();
        mip_level level = k.mips ? level_at(&texture->levels, select_i(has_level, lod, splat_i(0))) : base;
        place_fetch(&places[vector], texture, k, lookup, &level, at, lookup->live[vector]);
        places[vector].outside |= mask_not(has_level);
    }
    gr_read_points(texture, lookup, places, false);
}

void gr_fetch(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    sampler_traits k = texture->traits;
    k.mips = (int8_t)(lookup->lod != NULL);
    if (may_use_window(k))
        fetch_with(texture, lookup, (sampler_traits){.bytes = k.bytes, .access = ACCESS_TILES});
    else
        fetch_with(texture, lookup, k);
}

/* Takes as many vectors as one has quads, with a lane for each pane of their windows. Returns the mask
 * of the lanes whose vector is a pane itself, and stays within the texture when moved by the offset. */
INLINE unsigned move_panes(vi *panes, const gr_bound_texture *t, const gr_lookup *lookup,
                           const gr_places *own, int first)
{
    const mip_level level = base_level(&t->levels);
    vi lane = lane_index(), offset = permute_i(load_i(&own->quad[first * QUADS]), (lane >> 2) * QUADS);
    vu x = (vu)PLANE_X(offset) + (uint32_t)(own->tile_x * TILE_SIZE) + (uint32_t)lookup->offset[0];
    vu y = (vu)PLANE_Y(offset) + (uint32_t)(own->tile_y * TILE_SIZE) + (uint32_t)lookup->offset[1];
    vu last_x = x + (PANE_WIDTH - 1), last_y = y + (PANE_HEIGHT - 1);
    vi pane_x = select_i(nonzero(lane & 1), (vi)last_x, (vi)x),
       pane_y = select_i(nonzero(lane & 2), (vi)last_y, (vi)y);
    vm inside = lt_u((vu)pane_x, (vu)level.size[0]) & lt_u((vu)pane_y, (vu)level.size[1]);
    *panes = texel_offset(t, (sampler_traits){.access = ACCESS_TILES}, &level,
                          select_i(inside, pane_x & -PANE_WIDTH, splat_i(0)),
                          select_i(inside, pane_y & -PANE_HEIGHT, splat_i(0)), splat_i(0));
    return mask_bits(inside & eq_i(offset & (LANES - 1), splat_i(0)));
}

INLINE void place_near(point_place *place, const gr_bound_texture *t, const gr_lookup *lookup,
                       const gr_places *own, int vector, vm live)
{
    const mip_level level = base_level(&t->levels);
    vi lane = lane_index(), offset = permute_i(load_i(&own->quad[vector * QUADS]), lane >> 2) + (lane & 3);
    vi at[3] = {PLANE_X(offset) + own->tile_x * TILE_SIZE, PLANE_Y(offset) + own->tile_y * TILE_SIZE};
    place_fetch(place, t, (sampler_traits){.bytes = t->traits.bytes, .access = t->traits.access}, lookup,
                &level, at, live);
}

static NOINLINE void fetch_near(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *own,
                                int first)
{
    point_place places[ROW_VECTORS];
    const vi index = window_column(PLANE_X(lane_index()) + (lookup->offset[0] & (PANE_WIDTH - 1))) +
                     window_row(PLANE_Y(lane_index()) + (lookup->offset[1] & (PANE_HEIGHT - 1)));
    for (int group = 0, count = lookup->count; group < count; group += QUADS) {
        vi panes = splat_i(0);
        unsigned moved = HAS_WINDOWS && t->traits.access == ACCESS_TILES
                             ? move_panes(&panes, t, lookup, own, first + group)
                             : 0;
        for (int i = 0; i < QUADS && group + i < count; i++) {
            point_place *place = &places[group + i];
            place->index = index;
            place->outside = mask_none();
            place->source = POINT_WINDOW;
            memcpy(&place->window, (const window *)&panes + i, sizeof place->window);
            if ((moved >> 4 * i & 15) != 15 || !own->whole[first + group + i])
                place_near(place, t, lookup, own, first + group + i, lookup->live[group + i]);
        }
    }
    gr_read_points(t, lookup, places, false);
}

/* Whether all the quads lie within a target. Those of a tile at its side are each tested. */
INLINE bool holds_quads(const gr_bound_texture *t, const gr_places *own, int first, int count)
{
    int width = t->levels.size[0][0] - own->tile_x * TILE_SIZE;
    int height = t->levels.size[1][0] - own->tile_y * TILE_SIZE;
    if (width >= TILE_SIZE && height >= TILE_SIZE)
        return true;
    vm beyond = mask_none();
    for (int quad = 0; quad < count * QUADS; quad += LANES) {
        vi last = load_i(&own->quad[first * QUADS + quad]) | 3;
        beyond |= lt_i(lane_index(), splat_i(count * QUADS - quad)) &
                  mask_not(lt_i(PLANE_X(last), splat_i(width)) & lt_i(PLANE_Y(last), splat_i(height)));
    }
    return !any(beyond);
}

/* A target's tile is laid out like the one being drawn, so the texels lie at the places themselves. */
void gr_fetch_own(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_places *places,
                  int first)
{
    int count = lookup->count;
    if (texture->traits.access != ACCESS_TILES || (lookup->offset[0] | lookup->offset[1]) ||
        !holds_quads(texture, places, first, count)) {
        fetch_near(texture, lookup, places, first);
        return;
    }
    int tile = places->tile_y * texture->levels.row_step[0] + places->tile_x * texture->tile_words;
    word_source from = {NULL, plane_of(texture, 0) + tile, &places->quad[first * QUADS],
                        &places->whole[first]};
    unsigned words = needed_words(texture, lookup, texture->traits.channels);
    for (int word = 0; words >> word; word++, from.plane += PLANE_WORDS)
        if (words >> word & 1)
            decode_word(texture, lookup, from, word);
    if (texture->traits.channels < 4)
        gr_write_missing_channels(texture, lookup);
}

/* A level that the texture lacks has the size 0. */
void gr_texture_size(int32_t size[3], const gr_bound_texture *texture, int level)
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = level >= 0 && level < texture->level_count ? texture->levels.size[axis][level] : 0;
}
