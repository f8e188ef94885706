/* A compressor for filtered pictures: one probe for a long match, and Huffman codes fitted to each block.
 * Residuals cost only a few bits each, so short matches would make the result larger. */
#include "rasterizer/files/bytes.h"
#include "rasterizer/files/zlib.h"
#include <stdlib.h>

enum {
    HASH_BITS = 15,
    WINDOW = 32768,
    MIN_MATCH = 8,
    MAX_MATCH = 258,
    BLOCK_TOKENS = 32768,
    ALL_CODES = GR_LITERAL_CODES + GR_DISTANCE_CODES,
};

/* A symbol, numbered with the distance codes after the literal ones, and the extra bits that follow it. */
typedef struct token {
    uint16_t symbol : 12, extra_bits : 4;
    uint16_t extra;
} token;

typedef struct bit_writer {
    uint8_t *out;
    uint64_t bits;
    unsigned count;
} bit_writer;

typedef struct compressor {
    uint32_t recent[1 << HASH_BITS];
    token tokens[BLOCK_TOKENS + 2];
} compressor;

static inline void put(bit_writer *writer, uint32_t value, unsigned count)
{
    writer->bits |= (uint64_t)value << writer->count;
    writer->count += count;
    memcpy(writer->out, &writer->bits, 8);
    writer->out += writer->count / 8;
    writer->bits >>= writer->count & ~7U;
    writer->count %= 8;
}

static int compare_keys(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Huffman's algorithm on sorted leaves, which are followed in weights by the joined nodes.
 * Fills depths and returns the greatest. */
static int build_tree(uint8_t *depths, uint32_t *weights, int leaves)
{
    int parents[2 * GR_LITERAL_CODES] = {0}, leaf = 0, node = leaves, root = 2 * leaves - 2;
    for (int joined = leaves; joined <= root; joined++) {
        weights[joined] = 0;
        for (int i = 0; i < 2; i++) {
            int child = leaf < leaves && (node == joined || weights[leaf] <= weights[node]) ? leaf++ : node++;
            parents[child] = joined;
            weights[joined] += weights[child];
        }
    }
    depths[root] = 0;
    for (int i = root - 1; i >= 0; i--)
        depths[i] = (uint8_t)(depths[parents[i]] + 1);
    return depths[0];
}

static void fit_code(uint8_t *lengths, uint16_t *codes, const uint32_t *counts, int symbols, int max_bits)
{
    uint32_t keys[GR_LITERAL_CODES] = {0}, weights[2 * GR_LITERAL_CODES] = {0};
    uint8_t depths[2 * GR_LITERAL_CODES] = {0};
    int leaves = 0;
    for (int i = 0; i < symbols; i++)
        if (counts[i] || i < 2) /* a complete code has two symbols at least */
            keys[leaves++] = counts[i] << 9 | (uint32_t)i;
    qsort(keys, (size_t)leaves, sizeof *keys, compare_keys);
    /* Overrating the rare symbols flattens a tree that is too deep. */
    for (uint32_t floor = 1;; floor *= 2) {
        for (int i = 0; i < leaves; i++)
            weights[i] = keys[i] >> 9 > floor ? keys[i] >> 9 : floor;
        if (build_tree(depths, weights, leaves) <= max_bits)
            break;
    }
    memset(lengths, 0, (size_t)symbols);
    for (int i = 0; i < leaves; i++)
        lengths[keys[i] & 511] = depths[i];
    gr_huffman_codes(codes, lengths, symbols);
}

static void count_symbols(uint32_t *counts, const token *tokens, int count)
{
    for (int i = 0; i < count; i++)
        counts[tokens[i].symbol]++;
}

static void put_tokens(bit_writer *writer, const token *tokens, int count, const uint8_t *lengths,
                       const uint16_t *codes)
{
    bit_writer local = *writer;
    for (int i = 0; i < count; i++) {
        unsigned length = lengths[tokens[i].symbol];
        put(&local, codes[tokens[i].symbol] | (uint32_t)tokens[i].extra << length,
            length + tokens[i].extra_bits);
    }
    *writer = local;
}

static void put_code_lengths(bit_writer *writer, const uint8_t all[ALL_CODES])
{
    token tokens[ALL_CODES];
    int count = 0;
    for (int i = 0, run; i < ALL_CODES; i += run) {
        for (run = 0; run < 138 && i + run < ALL_CODES && all[i + run] == 0;)
            run++;
        if (run >= 3) {
            tokens[count++] =
                run >= 11 ? (token){18, 7, (uint16_t)(run - 11)} : (token){17, 3, (uint16_t)(run - 3)};
        } else {
            tokens[count++] = (token){.symbol = all[i]};
            run = 1;
        }
    }
    uint32_t counts[GR_LENGTH_CODES] = {0};
    uint16_t codes[GR_LENGTH_CODES];
    uint8_t lengths[GR_LENGTH_CODES];
    count_symbols(counts, tokens, count);
    fit_code(lengths, codes, counts, GR_LENGTH_CODES, 7);
    put(writer, (GR_LITERAL_CODES - 257) | (GR_DISTANCE_CODES - 1) << 5 | (GR_LENGTH_CODES - 4) << 10, 14);
    for (int i = 0; i < GR_LENGTH_CODES; i++)
        put(writer, lengths[gr_length_code_order[i]], 3);
    put_tokens(writer, tokens, count, lengths, codes);
}

static void put_block(bit_writer *writer, const token *tokens, int count, bool last)
{
    enum { DYNAMIC = 2, FIRST_DISTANCE = GR_LITERAL_CODES };
    uint32_t counts[ALL_CODES] = {0};
    uint16_t codes[ALL_CODES];
    uint8_t lengths[ALL_CODES];
    count_symbols(counts, tokens, count);
    fit_code(lengths, codes, counts, GR_LITERAL_CODES, GR_MAX_CODE_BITS);
    fit_code(lengths + FIRST_DISTANCE, codes + FIRST_DISTANCE, counts + FIRST_DISTANCE, GR_DISTANCE_CODES,
             GR_MAX_CODE_BITS);
    put(writer, DYNAMIC << 1 | last, 3);
    put_code_lengths(writer, lengths);
    put_tokens(writer, tokens, count, lengths, codes);
}

/* The inverse of read_magnitude in inflate.c. */
static token magnitude_token(unsigned first_symbol, unsigned value, unsigned step_bits)
{
    unsigned extra_bits = 31 - (unsigned)__builtin_clz(value | 1U << step_bits) - step_bits;
    unsigned symbol = first_symbol + (extra_bits << step_bits) + (value >> extra_bits);
    return (token){symbol & 0xfff, extra_bits & 15, (uint16_t)(value & ((1U << extra_bits) - 1))};
}

/* The first MIN_MATCH bytes are known to agree. */
static unsigned match_length(const uint8_t *at, const uint8_t *earlier, size_t left)
{
    unsigned length = MIN_MATCH, limit = left < MAX_MATCH ? (unsigned)left : MAX_MATCH;
    while (length + 8 <= limit && load_le64(at + length) == load_le64(earlier + length))
        length += 8;
    while (length < limit && at[length] == earlier[length])
        length++;
    return length;
}

/* Makes one block's tokens from in + *position on, and returns their number. */
static int tokenize(compressor *state, const uint8_t *in, size_t bytes, size_t *position)
{
    size_t at = *position;
    int count = 0;
    while (at < bytes && count < BLOCK_TOKENS) {
        if (at >= 4 && at + MIN_MATCH <= bytes) {
            uint64_t word = load_le64(in + at);
            uint32_t *recent = &state->recent[word * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS)];
            /* The previous pixel is the cheapest distance, and covers runs of a byte too. */
            uint32_t distance = word == load_le64(in + at - 4) ? 4 : (uint32_t)at - *recent;
            *recent = (uint32_t)at;
            if (distance - 1 < WINDOW && word == load_le64(in + at - distance)) {
                unsigned length = match_length(in + at, in + at - distance, bytes - at);
                state->tokens[count++] =
                    length == MAX_MATCH ? (token){.symbol = 285} : magnitude_token(257, length - 3, 2);
                state->tokens[count++] = magnitude_token(GR_LITERAL_CODES, distance - 1, 1);
                at += length;
                continue;
            }
        }
        state->tokens[count++] = (token){.symbol = in[at++]};
    }
    state->tokens[count++] = (token){.symbol = GR_END_OF_BLOCK};
    *position = at;
    return count;
}

gr_bytes gr_deflate(const uint8_t *in, size_t bytes)
{
    /* No code is longer than two bytes, and a block's description is under 1024. */
    uint8_t *out = malloc(2 * bytes + (bytes / BLOCK_TOKENS + 1) * 1024);
    compressor *state = calloc(1, sizeof *state);
    if (!out || !state) {
        free(out);
        free(state);
        return (gr_bytes){0};
    }
    bit_writer writer = {.out = out};
    put(&writer, 0x0178, 16);
    size_t position = 0;
    do {
        int count = tokenize(state, in, bytes, &position);
        put_block(&writer, state->tokens, count, position == bytes);
    } while (position < bytes);
    put(&writer, 0, 7);
    store_be32(writer.out, gr_adler32(in, bytes));
    free(state);
    return (gr_bytes){out, (size_t)(writer.out + 4 - out)};
}
