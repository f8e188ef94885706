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

INLINE void decode_row(vf *out, const vi *words, int count, sampler_traits k, int place)
{
    _Pragma("GCC unroll 2") for (int vector = 0; vector < count; vector++) out[vector] =
        decode_channel(k, words[vector], place);
}

static NOINLINE void decode_rare_type(vf *out, const vi *words, int count, sampler_traits k, int place)
{
    for (int vector = 0; vector < count; vector++)
        out[vector] = decode_channel(k, words[vector], place);
}

/* Decodes the channels of one word. The words may lie in the row of the last. */
static void decode_word(const gr_bound_texture *t, const gr_lookup *lookup, const vi *words, int word)
{
    sampler_traits k = t->traits;
    int shift = t->places_per_word_shift, count = lookup->count;
    for (int place = word << shift; place < (word + 1) << shift && place < k.channels; place++) {
        vf *out = lookup->out[t->order[place]];
        if (!out)
            continue;
        if (k.type == TEXEL_UNORM8)
            decode_row(out, words, count, (sampler_traits){.type = TEXEL_UNORM8}, place);
        else if (k.type == TEXEL_HALF && place % 2)
            decode_row(out, words, count, (sampler_traits){.type = TEXEL_HALF}, 1);
        else if (k.type == TEXEL_HALF)
            decode_row(out, words, count, (sampler_traits){.type = TEXEL_HALF}, 0);
        else if (k.type == TEXEL_DEPTH24)
            decode_row(out, words, count, (sampler_traits){.type = TEXEL_DEPTH24}, 0);
        else if (k.type != TEXEL_FLOAT)
            decode_rare_type(out, words, count, k, place);
        else if (words != (vi *)out)
            decode_row(out, words, count, (sampler_traits){.type = TEXEL_FLOAT}, 0);
    }
}

void gr_write_missing_channels(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    for (int channel = (uint8_t)texture->traits.channels; channel < 4; channel++)
        for (int vector = 0; lookup->out[channel] && vector < lookup->count; vector++)
            lookup->out[channel][vector] = splat_f(channel == 3 ? 1 : 0);
}

/* The pixels at a block's corners usually find the few blocks of texels that all its pixels read. */
INLINE vi load_points(const uint32_t *plane, const vi *offset)
{
    if (LANES < 16)
        return load_word(plane, offset, sizeof *plane);
    vi block = *offset & -LANES, word = splat_i(0);
    vm found = mask_none();
    UNROLL
    for (int corner = 0; corner < LANES; corner += 5) {
        uint32_t start = lanes_in_memory(offset)[corner] & (uint32_t)-LANES;
        vm here = eq_i(block, splat_i((int32_t)start));
        word = select_i(here, permute_i(load_i(plane + start), *offset), word);
        found |= here;
    }
    return all(found) ? word : load_word(plane, offset, sizeof *plane);
}

static void read_plane(vi *words, const uint32_t *plane, const point_places *places, int32_t outside)
{
    EACH_MEMBER (vector, places->vectors)
        words[vector] =
            select_i(places->outside[vector], splat_i(outside), load_points(plane, &places->offset[vector]));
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

void gr_read_points(const gr_bound_texture *texture, const gr_lookup *lookup, const point_places *places,
                    bool border)
{
    static const int32_t zeros[4] = {0}; /* every format decodes them as 0 */
    const int32_t *outside = border ? texture->border : zeros;
    bool tiles = texture->traits.access == ACCESS_TILES;
    word_rows rows;
    find_word_rows(&rows, texture, lookup);
    if (!tiles)
        read_rows(&rows, texture, places, outside);
    for (int word = 0; word < 4; word++) {
        if (!rows.word[word])
            continue;
        if (tiles)
            read_plane(rows.word[word], plane_of(texture, word), places, outside[word]);
        EACH_MEMBER (unread, ~places->vectors & set_of_first(lookup->count))
            rows.word[word][unread] = splat_i(0);
        decode_word(texture, lookup, rows.word[word], word);
    }
    if (texture->traits.channels == 4)
        return;
    gr_write_missing_channels(texture, lookup);
    EACH_MEMBER (vector, !border && lookup->out[3] ? places->vectors : 0)
        lookup->out[3][vector] = select_f(places->outside[vector], splat_f(0), splat_f(1));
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

INLINE void fetch_with(const gr_bound_texture *texture, const gr_lookup *lookup, sampler_traits k)
{
    point_places places;
    const mip_level base = base_level(&texture->levels);
    const gr_lookup in = *lookup;
    places.vectors = live_vectors(lookup);
    EACH_MEMBER (vector, places.vectors) {
        vu at[3] = {(vu)in.coord[0][vector] + (uint32_t)in.offset[0],
                    (vu)in.coord[1][vector] + (uint32_t)in.offset[1],
                    k.kind == GR_TEXTURE_3D ? (vu)in.coord[2][vector] : splat_u(0)};
        vi lod = k.mips ? (vi)in.lod[vector] : splat_i(0);
        vm has_level = k.mips ? lt_u((vu)lod, splat_u((uint32_t)texture->level_count)) : mask_full();
        mip_level level = k.mips ? level_at(&texture->levels, select_i(has_level, lod, splat_i(0))) : base;
        place_fetch(&places, vector, texture, k, &level, at, has_level);
    }
    gr_read_points(texture, lookup, &places, false);
}

void gr_fetch(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    sampler_traits k = texture->traits;
    k.mips = (int8_t)(lookup->lod != NULL);
    if (may_use_window(k))
        fetch_with(texture, lookup, (sampler_traits){.access = ACCESS_TILES});
    else
        fetch_with(texture, lookup, k);
}

static NOINLINE void fetch_near(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *own,
                                int first)
{
    const mip_level level = base_level(&t->levels);
    const sampler_traits k = {.bytes = t->traits.bytes, .access = t->traits.access};
    uint32_t left = (uint32_t)(own->tile_x * TILE_SIZE) + (uint32_t)lookup->offset[0];
    uint32_t top = (uint32_t)(own->tile_y * TILE_SIZE) + (uint32_t)lookup->offset[1];
    point_places places;
    places.vectors = live_vectors(lookup);
    EACH_MEMBER (vector, places.vectors) {
        vi lane = lane_index();
        vi offset = permute_i(load_i(&own->quad[(first + vector) * QUADS]), lane >> 2) + (lane & 3);
        place_fetch(&places, vector, t, k, &level,
                    (vu[3]){(vu)PLANE_X(offset) + left, (vu)PLANE_Y(offset) + top}, mask_full());
    }
    gr_read_points(t, lookup, &places, false);
}

/* Whether the quads are consecutive, as they are within any large triangle. */
INLINE bool is_one_stretch(const int32_t *quad, int count)
{
    vm differs = mask_none();
    for (int i = 0; i < count * QUADS; i += LANES) {
        vi index = lane_index() + i;
        differs |= lt_i(index, splat_i(count * QUADS)) & nonzero(load_i(quad + i) - 4 * index - quad[0]);
    }
    return !any(differs) && quad[0] % LANES == 0;
}

/* The windows of a stretch of vectors that are moved by a lookup's offset: their corners' offsets. */
typedef struct moved_panes {
    _Alignas(vi) int32_t pane[4][BATCH_VECTORS];
} moved_panes;

/* Works with a lane for each vector. Fails if any texel would be outside the texture. */
INLINE bool move_panes(moved_panes *moved, const gr_bound_texture *t, const gr_lookup *lookup,
                       const gr_places *own, int start)
{
    const mip_level level = base_level(&t->levels);
    const sampler_traits k = {.access = ACCESS_TILES};
    for (int first = 0; first < lookup->count; first += LANES) {
        vi offset = start + LANES * min_i(lane_index() + first, splat_i(lookup->count - 1));
        vu x = (vu)PLANE_X(offset) + ((uint32_t)(own->tile_x * TILE_SIZE) + (uint32_t)lookup->offset[0]);
        vu y = (vu)PLANE_Y(offset) + ((uint32_t)(own->tile_y * TILE_SIZE) + (uint32_t)lookup->offset[1]);
        vu last_x = x + (PANE_WIDTH - 1), last_y = y + (PANE_HEIGHT - 1);
        if (!all(lt_u(max_u(x, last_x), (vu)level.size[0]) & lt_u(max_u(y, last_y), (vu)level.size[1])))
            return false;
        UNROLL
        for (int i = 0; i < 4; i++)
            store_i(&moved->pane[i][first], column_term(t, k, (vi)(i & 1 ? last_x : x) & -PANE_WIDTH) +
                                                row_term(k, &level, (vi)(i & 2 ? last_y : y) & -PANE_HEIGHT));
    }
    return true;
}

static NOINLINE bool fetch_moved_stretch(const gr_bound_texture *t, const gr_lookup *lookup,
                                         const gr_places *own, int start)
{
    moved_panes moved;
    if (!move_panes(&moved, t, lookup, own, start))
        return false;
    const vi index = window_column(PLANE_X(lane_index()) + (lookup->offset[0] & (PANE_WIDTH - 1))) +
                     window_row(PLANE_Y(lane_index()) + (lookup->offset[1] & (PANE_HEIGHT - 1)));
    word_rows rows;
    find_word_rows(&rows, t, lookup);
    for (int word = 0; word < 4; word++) {
        const uint32_t *plane = plane_of(t, word);
        vi *words = rows.word[word];
        if (!words)
            continue;
        for (int v = 0, count = lookup->count; v < count; v++) {
            vi panes[4];
            load_window(panes, plane,
                        &(window){{moved.pane[0][v], moved.pane[1][v], moved.pane[2][v], moved.pane[3][v]}});
            words[v] = permute_four(panes, index);
        }
        decode_word(t, lookup, words, word);
    }
    return true;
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
INLINE bool fetch_in_place(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *own,
                           int first, bool stretch)
{
    int count = lookup->count;
    if (!holds_quads(t, own, first, count))
        return false;
    const int32_t *quad = &own->quad[first * QUADS];
    int tile = own->tile_y * t->levels.row_step[0] + own->tile_x * t->tile_words;
    word_rows rows;
    find_word_rows(&rows, t, lookup);
    for (int word = 0; word < 4; word++) {
        const uint32_t *plane = plane_of(t, word) + tile;
        vi *words = rows.word[word];
        if (!words)
            continue;
        for (int v = 0; !stretch && v < count; v++)
            words[v] = load_quads(plane, quad + v * QUADS, own->whole[first + v]);
        decode_word(t, lookup, stretch ? (const vi *)(plane + quad[0]) : words, word);
        for (int i = 0; stretch && i < count * LANES; i += 16)
            prefetch_below(plane + quad[0] + i);
    }
    return true;
}

void gr_fetch_own(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_places *places,
                  int first)
{
    const int32_t *quad = &places->quad[first * QUADS];
    bool stretch = is_one_stretch(quad, lookup->count);
    bool done = texture->traits.access == ACCESS_TILES &&
                (lookup->offset[0] | lookup->offset[1]
                     ? HAS_WINDOWS && stretch && fetch_moved_stretch(texture, lookup, places, quad[0])
                     : fetch_in_place(texture, lookup, places, first, stretch));
    if (!done)
        fetch_near(texture, lookup, places, first);
    else if (texture->traits.channels < 4)
        gr_write_missing_channels(texture, lookup);
}

/* A level that the texture lacks has the size 0. */
void gr_texture_size(int32_t size[3], const gr_bound_texture *texture, int level)
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = level >= 0 && level < texture->level_count ? texture->levels.size[axis][level] : 0;
}
