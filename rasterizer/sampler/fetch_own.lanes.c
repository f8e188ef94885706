/* Fetches at each fragment's own pixel, or at a constant offset from it. */
#include "rasterizer/sampler/load.h"
#include "rasterizer/sampler/point.h"

/* Serves the lookup's vectors that are in `pending`. The others must have their words in place. */
static NOINLINE void fetch_near(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *own,
                                int first, uint64_t pending)
{
    const mip_level level = base_level(&t->levels);
    const sampler_traits k = {.bytes = t->traits.bytes, .access = t->traits.access};
    uint32_t left = (uint32_t)(own->tile_x * TILE_SIZE) + (uint32_t)lookup->offset[0];
    uint32_t top = (uint32_t)(own->tile_y * TILE_SIZE) + (uint32_t)lookup->offset[1];
    point_places places;
    start_places(&places, pending);
    EACH_MEMBER (vector, places.vectors) {
        vi lane = lane_index();
        vi offset = permute_i(load_i(&own->quad[(first + vector) * QUADS]), lane >> 2) + (lane & 3);
        place_fetch(&places, vector, t, k, &level,
                    (vu[3]){(vu)PLANE_X(offset) + left, (vu)PLANE_Y(offset) + top}, mask_full());
    }
    gr_read_points(t, lookup, &places, false);
}

INLINE bool is_aligned_stretch(const gr_places *own)
{
    return own->consecutive && own->quad[0] % LANES == 0;
}

/* The windows of a stretch of vectors that are moved by a lookup's offset: their corners' offsets. */
typedef struct moved_panes {
    _Alignas(vi) int32_t pane[4][BATCH_VECTORS];
} moved_panes;

/* Works with a lane for each vector. Returns the set of those whose texels are all within the texture. */
INLINE uint64_t move_panes(moved_panes *moved, const gr_bound_texture *t, const gr_lookup *lookup,
                           const gr_places *own, int start)
{
    const mip_level level = base_level(&t->levels);
    const sampler_traits k = {.access = ACCESS_TILES};
    uint64_t inside = 0;
    for (int first = 0; first < lookup->count; first += LANES) {
        vi offset = start + LANES * (lane_index() + first);
        vu x = (vu)PLANE_X(offset) + ((uint32_t)(own->tile_x * TILE_SIZE) + (uint32_t)lookup->offset[0]);
        vu y = (vu)PLANE_Y(offset) + ((uint32_t)(own->tile_y * TILE_SIZE) + (uint32_t)lookup->offset[1]);
        vu last_x = x + (PANE_WIDTH - 1), last_y = y + (PANE_HEIGHT - 1);
        vm fits = lt_u(max_u(x, last_x), (vu)level.size[0]) & lt_u(max_u(y, last_y), (vu)level.size[1]);
        inside |= (uint64_t)mask_bits(fits) << first;
        const vi corner_x = mask_to_int(fits) & -PANE_WIDTH, corner_y = mask_to_int(fits) & -PANE_HEIGHT;
        UNROLL
        for (int i = 0; i < 4; i++)
            store_i(&moved->pane[i][first], column_term(t, k, (vi)(i & 1 ? last_x : x) & corner_x) +
                                                row_term(k, &level, (vi)(i & 2 ? last_y : y) & corner_y));
    }
    return inside;
}

/* Reads the words of consecutive vectors. Returns the set that it has read.
 * A moved vector takes each place of a pane from just one of the four, so they blend into one. */
static NOINLINE uint64_t read_moved(const word_rows *rows, const gr_bound_texture *t, const gr_lookup *lookup,
                                    const gr_places *own, int start)
{
    moved_panes moved;
    uint64_t vectors = move_panes(&moved, t, lookup, own, start) & lookup->vectors;
    const vi x = PLANE_X(lane_index()), y = PLANE_Y(lane_index());
    const vi dx = splat_i(lookup->offset[0] & (PANE_WIDTH - 1)),
             dy = splat_i(lookup->offset[1] & (PANE_HEIGHT - 1));
    const vi index =
        PLANE_OFFSET_X((x + dx) & (PANE_WIDTH - 1)) + PLANE_OFFSET_Y((y + dy) & (PANE_HEIGHT - 1));
    const vm right = lt_i(x, dx), below = lt_i(y, dy);
    for (int word = 0; word < 4; word++) {
        const uint32_t *plane = plane_of(t, word);
        vi *words = rows->word[word];
        EACH_MEMBER (v, words ? vectors : 0) {
            vi panes[4];
            load_window(panes, plane,
                        &(window){{moved.pane[0][v], moved.pane[1][v], moved.pane[2][v], moved.pane[3][v]}});
            words[v] = permute_i(
                select_i(below, select_i(right, panes[3], panes[2]), select_i(right, panes[1], panes[0])),
                index);
        }
    }
    return vectors;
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
INLINE void fetch_in_place(const word_rows *rows, const gr_bound_texture *t, const gr_lookup *lookup,
                           const gr_places *own, int first)
{
    const int32_t *quad = &own->quad[first * QUADS];
    int tile = own->tile_y * t->levels.row_step[0] + own->tile_x * t->tile_words;
    for (int word = 0; word < 4; word++) {
        const uint32_t *plane = plane_of(t, word) + tile;
        vi *words = rows->word[word];
        if (!words)
            continue;
        if (is_aligned_stretch(own)) {
            gr_decode_word(t, lookup, (const vi *)(plane + quad[0]), word);
            for (int i = 0; i < lookup->count * LANES; i += 16)
                prefetch_below(plane + quad[0] + i);
        } else {
            EACH_MEMBER (v, lookup->vectors)
                words[v] = load_quads(plane, quad + v * QUADS, own->whole[first + v]);
            gr_decode_word(t, lookup, words, word);
        }
    }
}

void gr_fetch_own(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_places *places,
                  int first)
{
    bool tiles = texture->traits.access == ACCESS_TILES, moved = lookup->offset[0] | lookup->offset[1];
    uint64_t pending = lookup->vectors;
    word_rows rows;
    find_word_rows(&rows, texture, lookup);
    if (tiles && !moved && holds_quads(texture, places, first, lookup->count)) {
        fetch_in_place(&rows, texture, lookup, places, first);
        if (texture->traits.channels < 4)
            gr_write_missing_channels(texture, lookup);
        return;
    }
    if (HAS_WINDOWS && tiles && is_aligned_stretch(places))
        pending ^= read_moved(&rows, texture, lookup, places, places->quad[first * QUADS]);
    fetch_near(texture, lookup, places, first, pending);
}
