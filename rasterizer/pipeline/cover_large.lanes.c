/* Coverage of a large triangle: its spans become a bit for each pixel of the tile, in the order of a plane,
 * and those become a list of vectors. */
#include "rasterizer/pipeline/spans.h"

enum { BANDS = TILE_SIZE / 4, BAND_BLOCKS = TILE_SIZE / 4 };

typedef uint64_t band_bits __attribute__((vector_size(BAND_PIXELS / 8)));

/* The bits of a band's pixels that are left of a column are a window onto this. */
static const uint16_t left_of[4][2 * BAND_BLOCKS] = {
#define FULL_BLOCKS 0xffff, 0xffff, 0xffff, 0xffff
#define WINDOWS(partial_block) \
    { \
        FULL_BLOCKS, FULL_BLOCKS, FULL_BLOCKS, FULL_BLOCKS, partial_block \
    }
    WINDOWS(0), WINDOWS(0x0505), WINDOWS(0x0f0f), WINDOWS(0x5f5f)};

/* Replaces each column by the byte at which its window starts. */
INLINE void find_windows(int32_t *columns)
{
    vi x = load_i(columns);
    store_i(columns, (x & 3) * (int)sizeof left_of[0] + (BAND_BLOCKS - (x >> 2)) * 2);
}

INLINE void cover_band(band_bits *bits, const spans *windows, int y)
{
    static const uint64_t rows[4] = {0x0033003300330033, 0x00cc00cc00cc00cc, 0x3300330033003300,
                                     0xcc00cc00cc00cc00};
    band_bits covered = {0}, left, right;
    UNROLL
    for (int row = 0; row < 4; row++) {
        memcpy(&left, (const char *)left_of + (uint32_t)windows->left[y + row], sizeof left);
        memcpy(&right, (const char *)left_of + (uint32_t)windows->right[y + row], sizeof right);
        covered |= right & ~left & rows[row];
    }
    *bits = covered;
}

/* A bit for each eight columns that have a pixel. */
INLINE unsigned touched_columns(const band_bits *bits)
{
#if LANES == 16
    return _mm256_test_epi32_mask((__m256i)*bits, (__m256i)*bits);
#else
    unsigned empty = 0;
    UNROLL
    for (int i = 0; i < 8; i += LANES)
        empty |= mask_bits(eq_i(load_i((const int32_t *)bits + i), splat_i(0))) << i;
    return empty ^ 255;
#endif
}

/* Appends those that cover something, of the LANES vectors from an offset. */
INLINE int list_vectors(gr_covered_vector *list, int count, const band_bits *bitmap, vi offsets,
                        size_t offset)
{
    vi first_bit = lane_index() * LANES;
    vu words = (vu)permute_i(load_i((const char *)bitmap + offset / 8), first_bit >> 5);
    vu bits = words << (vu)(32 - LANES - (first_bit & 31)) >> (32 - LANES);
    return append_vectors(list, count, lt_i(splat_i(0), (vi)bits), (vi)(bits << COVER_SHIFT) | offsets);
}

void gr_cover_large(gr_tile *t, int lane)
{
    const outline o = make_outline(t, lane);
    spans s;
    polygon_spans(&s, o.p, 3, t->setup.area[lane] > 0, (point){SUBPIXELS / 2, SUBPIXELS / 2}, o.box, o.rows);
    for (int y = o.rows.y0; y < o.rows.y1; y += LANES) {
        find_windows(s.left + y);
        find_windows(s.right + y);
    }
    band_bits bitmap[BANDS + 2]; /* list_vectors reads past the end */
    unsigned columns = 0, widest = 0, left[BANDS];
    unsigned first = (unsigned)o.rows.y0 / 4, end = (unsigned)(o.rows.y1 + 3) / 4;
    for (unsigned band = first; band < end; band++) {
        cover_band(&bitmap[band], &s, 4 * (int)band);
        unsigned touched = touched_columns(&bitmap[band]);
        left[band] = (unsigned)__builtin_ctz(touched | 256);
        widest |= touched >> left[band];
        columns |= touched;
    }
    /* Every band gets the steps that the widest needs, which a processor can predict. */
    enum { STEP = LANES * LANES };
    unsigned length = ((31 - (unsigned)__builtin_clz(widest << 1 | 1)) * 32 + STEP - 1) / STEP * STEP;
    gr_large *large = &t->large;
    int count = 0;
    for (unsigned band = first; band < end; band++) {
        unsigned start =
            band * BAND_PIXELS + (unsigned)min_int((int)left[band] * 32, BAND_PIXELS - (int)length);
        vi offsets = lane_index() * LANES + (int)start;
        for (unsigned offset = start; offset < start + length; offset += STEP, offsets += STEP)
            count = list_vectors(large->vectors, count, bitmap, offsets, offset);
    }
    large->left = 8 * __builtin_ctz(columns | 256);
    large->right = 8 * (31 - __builtin_clz(columns << 1 | 1));
    large->lane = lane;
    large->count = count;
    large->has_depths = false;
}
