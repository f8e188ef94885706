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

/* The same, but quick where nothing is pending. */
INLINE void finish(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *own, int first,
                   uint64_t pending)
{
    if (pending)
        fetch_near(t, lookup, own, first, pending);
    else
        gr_decode_rows(t, lookup);
}

INLINE bool is_aligned_stretch(const gr_places *own)
{
    return own->consecutive && own->quad[0] % LANES == 0;
}

enum { AROUND = 3 }; /* taps, and panes, along each axis around a pixel */

/* The panes that each vector of a stretch reads. One's offset is the sum of a column's and a row's term. */
typedef struct pane_terms {
    _Alignas(vi) int32_t column[AROUND][BATCH_VECTORS], row[AROUND][BATCH_VECTORS];
} pane_terms;

/* Finds `panes` each way, for offsets from `least` to `most`, with a lane for each vector. Returns the set of
 * the lookup's vectors whose texels are all within the texture. */
INLINE uint64_t find_panes(pane_terms *terms, int panes, const gr_bound_texture *t, const gr_lookup *lookup,
                           const gr_places *own, int start, const int least[2], const int most[2])
{
    const mip_level level = base_level(&t->levels);
    const sampler_traits k = {.access = ACCESS_TILES};
    uint64_t inside = 0;
    for (int first = 0; first < lookup->count; first += LANES) {
        vi offset = start + LANES * (lane_index() + first);
        vu x = (vu)(PLANE_X(offset) + own->tile_x * TILE_SIZE),
           y = (vu)(PLANE_Y(offset) + own->tile_y * TILE_SIZE);
        vu left = x + (uint32_t)least[0], right = x + ((uint32_t)most[0] + PANE_WIDTH - 1);
        vu top = y + (uint32_t)least[1], bottom = y + ((uint32_t)most[1] + PANE_HEIGHT - 1);
        vm fits = lt_u(max_u(left, right), (vu)level.size[0]) & lt_u(max_u(top, bottom), (vu)level.size[1]);
        inside |= (uint64_t)mask_bits(fits) << first;
        const vi corner_x = mask_to_int(fits) & -PANE_WIDTH, corner_y = mask_to_int(fits) & -PANE_HEIGHT;
        UNROLL
        for (int i = 0; i < panes; i++) {
            store_i(&terms->column[i][first], column_term(t, k,
                                                          (vi)(i == 0           ? left
                                                               : i == panes - 1 ? right
                                                                                : x) &
                                                              corner_x));
            store_i(&terms->row[i][first], row_term(k, &level,
                                                    (vi)(i == 0           ? top
                                                         : i == panes - 1 ? bottom
                                                                          : y) &
                                                        corner_y));
        }
    }
    return inside & lookup->vectors;
}

/* A moved vector takes each place of a pane from just one of two by two. So they blend into one, which is
 * then rotated. */
INLINE vm comes_from_right(int dx)
{
    return lt_i(PLANE_X(lane_index()), splat_i(dx & (PANE_WIDTH - 1)));
}

INLINE vm comes_from_below(int dy)
{
    return lt_i(PLANE_Y(lane_index()), splat_i(dy & (PANE_HEIGHT - 1)));
}

INLINE vi rotation(int dx, int dy)
{
    return PLANE_OFFSET_X((PLANE_X(lane_index()) + (dx & (PANE_WIDTH - 1))) & (PANE_WIDTH - 1)) +
           PLANE_OFFSET_Y((PLANE_Y(lane_index()) + (dy & (PANE_HEIGHT - 1))) & (PANE_HEIGHT - 1));
}

/* Reads the words of consecutive vectors. Returns the set that it has read. */
static NOINLINE uint64_t read_moved(const word_rows *rows, const gr_bound_texture *t, const gr_lookup *lookup,
                                    const gr_places *own, int start)
{
    pane_terms terms;
    uint64_t vectors = find_panes(&terms, 2, t, lookup, own, start, lookup->offset, lookup->offset);
    const vi index = rotation(lookup->offset[0], lookup->offset[1]);
    const vm right = comes_from_right(lookup->offset[0]), below = comes_from_below(lookup->offset[1]);
    for (int word = 0; word < 4; word++) {
        vi *words = rows->word[word];
        const uint32_t *plane = plane_of(t, word);
        EACH_MEMBER (v, words ? vectors : 0) {
            const uint32_t *upper = plane + terms.row[0][v], *lower = plane + terms.row[1][v];
            int first = terms.column[0][v], second = terms.column[1][v];
            prefetch_below(lower + second);
            words[v] =
                permute_i(select_i(below, select_i(right, load_i(lower + second), load_i(lower + first)),
                                   select_i(right, load_i(upper + second), load_i(upper + first))),
                          index);
        }
    }
    return vectors;
}

/* One word for all nine offsets from -1 to 1, which share their loads and some blends. */
INLINE void read_plane_around(vi *const words[AROUND * AROUND], const uint32_t *plane,
                              const pane_terms *terms, uint64_t vectors)
{
    EACH_MEMBER (v, vectors) {
        vi across[AROUND][AROUND]; /* by row of panes, then by offset */
        UNROLL
        for (int y = 0; y < AROUND; y++) {
            const uint32_t *row = plane + terms->row[y][v];
            vi middle = load_i(row + terms->column[1][v]);
            across[y][0] = select_i(comes_from_right(-1), middle, load_i(row + terms->column[0][v]));
            across[y][1] = middle;
            across[y][2] = select_i(comes_from_right(1), load_i(row + terms->column[2][v]), middle);
        }
        prefetch_below(plane + terms->row[2][v] + terms->column[2][v]);
        UNROLL
        for (int x = 0; x < AROUND; x++) {
            vi above = select_i(comes_from_below(-1), across[1][x], across[0][x]);
            vi below = select_i(comes_from_below(1), across[2][x], across[1][x]);
            words[x][v] = permute_i(above, rotation(x - 1, -1));
            words[AROUND + x][v] = x == 1 ? across[1][x] : permute_i(across[1][x], rotation(x - 1, 0));
            words[2 * AROUND + x][v] = permute_i(below, rotation(x - 1, 1));
        }
    }
}

INLINE void take_tap(gr_lookup *lookup, const gr_offset_tap *tap)
{
    memcpy(lookup->offset, tap->offset, sizeof lookup->offset);
    memcpy(lookup->out, tap->out, sizeof lookup->out);
}

/* Like read_moved, for all the taps. It leaves the last of them in `lookup`. */
static NOINLINE uint64_t read_around(const gr_bound_texture *t, gr_lookup *lookup, const gr_offset_tap *taps,
                                     int count, const gr_places *own)
{
    pane_terms terms;
    uint64_t vectors =
        find_panes(&terms, AROUND, t, lookup, own, own->quad[0], (int[]){-1, -1}, (int[]){1, 1});
    word_rows rows[AROUND * AROUND];
    for (int i = 0; i < count; i++) {
        take_tap(lookup, &taps[i]);
        find_word_rows(&rows[i], t, lookup);
    }
    for (int word = 0; word < 4; word++) {
        vi unread[BATCH_VECTORS], *words[AROUND * AROUND];
        bool needed = false;
        for (int i = 0; i < AROUND * AROUND; i++)
            words[i] = unread;
        for (int i = 0; i < count; i++)
            if (rows[i].word[word]) {
                words[(taps[i].offset[1] + 1) * AROUND + taps[i].offset[0] + 1] = rows[i].word[word];
                needed = true;
            }
        if (needed)
            read_plane_around(words, plane_of(t, word), &terms, vectors);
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
    finish(texture, lookup, places, first, pending);
}

void gr_fetch_around(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_offset_tap *taps,
                     int count, const gr_places *places)
{
    gr_lookup single = *lookup;
    bool shared = HAS_WINDOWS && texture->traits.access == ACCESS_TILES && is_aligned_stretch(places);
    uint64_t pending = lookup->vectors ^ (shared ? read_around(texture, &single, taps, count, places) : 0);
    for (int i = 0; i < count; i++) {
        take_tap(&single, &taps[i]);
        if (shared)
            finish(texture, &single, places, 0, pending);
        else
            gr_fetch_own(texture, &single, places, 0);
    }
}
