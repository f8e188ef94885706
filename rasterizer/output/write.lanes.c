/* Writing a batch of fragments to one color target.
 *
 * write_carefully holds the whole rule, for any format and state, and is all that the traced
 * variant uses. The quick loops are the same steps with a constant format, minus the handling of
 * NaN and denormals: a vector that has any goes to write_carefully. */
#include "rasterizer/output/output.h"
#include "rasterizer/output/quick.h"

/* A gr_color_write with what is worked out once per batch. */
typedef struct color_job {
    const gr_color_write *write;
    uint32_t kept_bits[4]; /* the write mask, per plane */
    vf constant[4];        /* as operands */
} color_job;

INLINE void load_texels(vi words[4], const gr_format_info *format, const uint32_t *tile, const int32_t *quad,
                        bool whole)
{
    UNROLL
    for (int p = 0; p < 4; p++)
        words[p] = p < plane_count(format) ? load_quads(tile + p * PLANE_WORDS, quad, whole) : splat_i(0);
}

INLINE void store_texels(const gr_format_info *format, uint32_t *tile, const int32_t *quad, bool whole,
                         vm live, const vi words[4])
{
    if (whole && all(live)) {
        uint32_t *first = tile + quad[0];
        UNROLL
        for (int p = 0; p < 4; p++)
            if (p < plane_count(format))
                store_i(first + p * PLANE_WORDS, words[p]);
        return;
    }
    UNROLL
    for (int p = 0; p < 4; p++)
        if (p < plane_count(format))
            store_quads(tile + p * PLANE_WORDS, quad, whole, live, words[p]);
}

INLINE void apply_write_mask(vi words[4], const vi stored[4], const uint32_t kept_bits[4])
{
    UNROLL
    for (int p = 0; p < 4; p++)
        words[p] ^= (words[p] ^ stored[p]) & (int32_t)kept_bits[p];
}

static void convert_carefully(vi words[4], const gr_format_info *format, const vf color[4])
{
    for (int c = 0; c < format->channels; c++)
        put_code(words, format, c, encode_channel(format, c, color[c], true));
}

/* Returns the lanes that need no write. */
static vm blend_carefully(vi words[4], const color_job *job, const vf color[4], const vi stored[4])
{
    const gr_format_info *format = &format_table[job->write->format];
    const gr_color_state *state = job->write->state;
    blend_operands in;
    in.constant = job->constant;
    for (int c = 0; c < 4; c++) {
        in.source[c] = source_operand(format, c, color[c]);
        in.stored[c] = stored_operand(format, c, stored);
    }
    vm unchanged = mask_full();
    for (int c = 0; c < format->channels; c++) {
        gr_blend_equation equation = c < 3 ? state->rgb : state->alpha;
        put_code(words, format, c,
                 encode_result(format, c, blend_channel(format, equation, &in, c, true), true));
        if (!(state->keep >> c & 1))
            unchanged &= leaves_unchanged(format, equation, &in, c);
    }
    return unchanged;
}

/* When blending, no two lanes of live may be one pixel. */
static NOINLINE void write_carefully(const color_job *job, int vector, vm live)
{
    const gr_color_write *write = job->write;
    const gr_format_info *format = &format_table[write->format];
    const int32_t *quad = write->places->quad + vector * QUADS;
    bool whole = write->places->whole[vector];
    vf color[4];
    vi stored[4], words[4] = {0};
    for (int c = 0; c < 4; c++)
        color[c] = write->color[c][vector];
    load_texels(stored, format, write->tile, quad, whole);
    if (write->state->blend)
        live &= mask_not(blend_carefully(words, job, color, stored));
    else
        convert_carefully(words, format, color);
    apply_write_mask(words, stored, job->kept_bits);
    store_texels(format, write->tile, quad, whole, live, words);
}

/* The lanes of pending that can be blended together and first: all, unless a pixel comes twice. */
INLINE vm first_to_blend(const int32_t *quad, bool whole, vm pending)
{
    if (__builtin_expect(quads_overlap(quad, whole, pending), 0))
        return pending & quad_mask(__builtin_ctz(mask_bits(pending)) / 4);
    return pending;
}

static void write_batch_carefully(const color_job *job)
{
    const gr_color_write *write = job->write;
    for (int v = 0; v < write->count; v++)
        for (vm pending = write->live[v], live; any(pending); pending ^= live) {
            live = first_to_blend(write->places->quad + v * QUADS, write->places->whole[v], pending);
            write_carefully(job, v, live);
        }
}

#ifdef GR_TRACE
#define write_batch write_batch_carefully
#else

#define SUM \
    { \
        GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_ONE \
    }
static const gr_color_state replace = {0}, add = {true, SUM, SUM}, min_add = {true, {GR_BLEND_MIN}, SUM};

/* state is one of the constants above, or the draw's own. */
INLINE void write_batch_quickly(const color_job *job, gr_format format_id, const gr_color_state *state)
{
    const gr_format_info *format = &format_table[format_id];
    const gr_color_write write = *job->write;
    for (int v = 0; v < write.count; v++) {
        const int32_t *quad = write.places->quad + v * QUADS;
        bool whole = write.places->whole[v];
        for (vm pending = write.live[v], live; any(pending); pending ^= live) {
            live = state->blend ? first_to_blend(quad, whole, pending) : pending;
            const vf color[4] = {write.color[0][v], write.color[1][v], write.color[2][v], write.color[3][v]};
            vi stored[4], words[4] = {0};
            load_texels(stored, format, write.tile, quad, whole); /* compiled out where unused */
            vm doubtful = !state->blend ? convert_quickly(words, format, color)
                          : format_id == GR_FORMAT_RGBA16F && state == &min_add
                              ? min_add_halves(words, color, stored)
                              : blend_quickly(words, format, state, job->constant, color, stored);
            if (state->keep)
                apply_write_mask(words, stored, job->kept_bits);
            if (__builtin_expect(any(doubtful & live), 0))
                write_carefully(job, v, live);
            else
                store_texels(format, write.tile, quad, whole, live, words);
        }
    }
}

/* Each loop is a function of its own, which keeps registers and compile time in hand. */
#define LOOP(name, format, used) \
    static NOINLINE void name##_##format(const color_job *job) \
    { \
        const gr_color_state own = *job->write->state; \
        (void)own; \
        write_batch_quickly(job, GR_FORMAT_##format, used); \
    }
#define ENTRY(name, format, used) [GR_FORMAT_##format] = name##_##format,

/* clang-format off */
#define REPLACE_LOOPS(X) \
    X(replace, R8, &replace) X(replace, RG8, &replace) X(replace, RGBA8, &replace) X(replace, BGRA8, &replace) \
    X(replace, RGBA8_SRGB, &replace) X(replace, BGRA8_SRGB, &replace) X(replace, RGBA8_SNORM, &replace) \
    X(replace, RGB10A2, &replace) X(replace, R16, &replace) X(replace, RG16, &replace) \
    X(replace, RGBA16, &replace) X(replace, R11G11B10F, &replace) X(replace, R16F, &replace) \
    X(replace, RG16F, &replace) X(replace, RGBA16F, &replace) X(replace, R32F, &replace) \
    X(replace, RG32F, &replace) X(replace, RGBA32F, &replace)
#define ADD_LOOPS(X) \
    X(add, R16F, &add) X(add, RG16F, &add) X(add, RGBA16F, &add) X(add, R11G11B10F, &add) \
    X(add, R32F, &add) X(add, RG32F, &add) X(add, RGBA32F, &add)
#define MIN_ADD_LOOPS(X) X(min_add, RGBA16F, &min_add) X(min_add, RGBA32F, &min_add)
#define ANY_STATE_LOOPS(X) \
    X(any, R8, &own) X(any, RGBA8, &own) X(any, BGRA8, &own) X(any, RGBA8_SRGB, &own) \
    X(any, R16F, &own) X(any, RGBA16F, &own) X(any, R32F, &own) X(any, RGBA32F, &own) \
    X(any, RG16F, &own) X(any, R11G11B10F, &own) X(any, RGB10A2, &own)

REPLACE_LOOPS(LOOP) ADD_LOOPS(LOOP) MIN_ADD_LOOPS(LOOP) ANY_STATE_LOOPS(LOOP)

typedef void batch_loop(const color_job *job);
static batch_loop *const replace_loops[GR_FORMAT_COUNT] = {REPLACE_LOOPS(ENTRY)};
static batch_loop *const add_loops[GR_FORMAT_COUNT] = {ADD_LOOPS(ENTRY)};
static batch_loop *const min_add_loops[GR_FORMAT_COUNT] = {MIN_ADD_LOOPS(ENTRY)};
static batch_loop *const any_state_loops[GR_FORMAT_COUNT] = {ANY_STATE_LOOPS(ENTRY)};
/* clang-format on */

static batch_loop *special_loop(gr_format format, const gr_color_state *state)
{
    int channels = format_table[format].channels;
    if (state->keep & ((1 << channels) - 1))
        return NULL;
    if (!state->blend)
        return replace_loops[format];
    if (channels == 4 && !is_sum(state->alpha))
        return NULL;
    return is_sum(state->rgb)              ? add_loops[format]
           : state->rgb.op == GR_BLEND_MIN ? min_add_loops[format]
                                           : NULL;
}

static void write_batch(const color_job *job)
{
    batch_loop *loop = special_loop(job->write->format, job->write->state);
    loop = loop ? loop : any_state_loops[job->write->format];
    (loop ? loop : write_batch_carefully)(job);
}

#endif

/* The constant is not a color of the target, so an sRGB one does not encode it. */
static vf constant_operand(const gr_format_info *format, int channel, float value)
{
    vf x = splat_f(value);
    return format->encoding == GR_ENCODING_SRGB ? chop_to_half(saturate_f(x))
                                                : source_operand(format, channel, x);
}

static bool reads_constant(gr_blend_equation equation)
{
    return equation.src >= GR_FACTOR_CONSTANT_COLOR || equation.dst >= GR_FACTOR_CONSTANT_COLOR;
}

void gr_write_color(const gr_color_write *write)
{
    const gr_format_info *format = &format_table[write->format];
    const gr_color_state *state = write->state;
    if ((~state->keep & ((1 << format->channels) - 1)) == 0)
        return;
    color_job job;
    job.write = write;
    memset(job.kept_bits, 0, sizeof job.kept_bits);
    for (int c = 0; state->keep && c < format->channels; c++)
        if (state->keep >> c & 1)
            job.kept_bits[format->shift[c] / 32] |= largest_code(format, c) << format->shift[c] % 32;
    if (state->blend && (reads_constant(state->rgb) || reads_constant(state->alpha)))
        for (int c = 0; c < 4; c++)
            job.constant[c] = constant_operand(format, c, write->blend_constant[c]);
    write_batch(&job);
}

void gr_clear_words(uint32_t words[4], gr_format format, const float color[4])
{
    vf lanes[4] = {splat_f(color[0]), splat_f(color[1]), splat_f(color[2]), splat_f(color[3])};
    vi converted[4] = {0};
    convert_carefully(converted, &format_table[format], lanes);
    for (int p = 0; p < 4; p++)
        words[p] = (uint32_t)converted[p][0];
}
