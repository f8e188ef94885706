/* Linear lookups in the usual formats of pictures and height maps. One short loop, chosen by the wrap,
 * places the footprints; another, chosen by the format, loads and sums them. */
#include "rasterizer/sampler/linear.h"
#include "rasterizer/sampler/point.h"
#include "rasterizer/sampler/row_places.h"

typedef row_place *placer(row_place places[MAX_ROW_PLACES], uint64_t *vectors,
                          const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods);

#define PLACER(name, ...) \
    static row_place *name(row_place places[MAX_ROW_PLACES], uint64_t *vectors, \
                           const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods) \
    { \
        return place_in_rows(places, vectors, texture, lookup, lods, (row_traits){__VA_ARGS__}); \
    }

PLACER(place_any, ROWS_ANY)
PLACER(place_any_mips, ROWS_ANY, .mips = true)
PLACER(place_any_volume, ROWS_ANY, .volume = true)
PLACER(place_any_volume_mips, ROWS_ANY, .mips = true, .volume = true)
PLACER(place_repeat, ROWS_REPEAT)
PLACER(place_repeat_mips, ROWS_REPEAT, .mips = true)
PLACER(place_repeat_volume, ROWS_REPEAT, .volume = true)
PLACER(place_clamp, ROWS_CLAMP)
PLACER(place_clamp_mips, ROWS_CLAMP, .mips = true)

/* By wrap, then by whether it is a volume, and by whether there are LODs. */
static placer *const placers[3][2][2] = {
    [ROWS_ANY] = {{place_any, place_any_mips}, {place_any_volume, place_any_volume_mips}},
    [ROWS_REPEAT] = {{place_repeat, place_repeat_mips}, {place_repeat_volume, place_any_volume_mips}},
    [ROWS_CLAMP] = {{place_clamp, place_clamp_mips}, {place_any_volume, place_any_volume_mips}},
};

/* The footprints to be summed, and where the channel in each stored place goes. */
typedef struct summing {
    const gr_bound_texture *texture;
    const row_place *first, *end;
    channel_rows out;
} summing;

INLINE vi weigh_low_bytes(tap_pairs taps, tap_pairs weights)
{
    return weigh_pairs((tap_pairs){(vi)((vs)taps.upper & 255), (vi)((vs)taps.lower & 255)}, weights);
}

INLINE vi weigh_high_bytes(tap_pairs taps, tap_pairs weights)
{
    return weigh_pairs((tap_pairs){(vi)((vs)taps.upper >> 8), (vi)((vs)taps.lower >> 8)}, weights);
}

/* A word's bytes are a channel's taps, column by column. */
INLINE vi weigh_bytes(vi word, tap_pairs weights)
{
    return weigh_pairs((tap_pairs){(vi)((vs)word & 255), (vi)((vs)word >> 8)}, weights);
}

INLINE tap_pairs load_short_taps(const void *memory, const vi *offset)
{
    vi quads[4];
    load_lane_quads(quads, memory, offset, 2);
    vi first = unzip_shorts(zip_low64(quads[0], quads[1])),
       second = unzip_shorts(zip_low64(quads[2], quads[3]));
    return (tap_pairs){zip_low64(first, second), zip_high64(first, second)};
}

/* Adds a footprint of one, two or four bytes to a texel, or with `wide` of one 16-bit channel less 0x8000. */
INLINE void add_unorm(vi sums[4], const void *memory, const row_place *place, int channels, bool wide)
{
    if (wide) {
        tap_pairs taps = load_short_taps(memory, &place->offset);
        sums[0] += weigh_pairs((tap_pairs){(vi)((vs)taps.upper ^ 0x8000), (vi)((vs)taps.lower ^ 0x8000)},
                               place->weights);
    } else if (channels == 1) {
        sums[0] += weigh_bytes(load_word(memory, &place->offset, 1), place->weights);
    } else if (channels == 2) {
        tap_pairs taps = load_short_taps(memory, &place->offset);
        sums[0] += weigh_low_bytes(taps, place->weights);
        sums[1] += weigh_high_bytes(taps, place->weights);
    } else {
        vi words[4];
        load_lane_quads(words, memory, &place->offset, 4);
        UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = transpose_bytes(words[i]);
        transpose_quads(words);
        UNROLL
        for (int i = 0; i < 4; i++)
            sums[i] += weigh_bytes(words[i], place->weights);
    }
}

/* `single` is true if no vector has a second footprint. */
INLINE void sum_unorm(const summing *job, int channels, bool wide, bool single)
{
    const void *memory = job->texture->memory;
    const channel_rows out = job->out;
    for (const row_place *place = job->first, *end = job->end; place < end; place++) {
        vi sums[4] = {0};
        add_unorm(sums, memory, place, channels, wide);
        while (!single && place->vector < 0)
            add_unorm(sums, memory, ++place, channels, wide);
        UNROLL
        for (int i = 0; i < channels; i++)
            if (channels == 1 || out.row[i])
                out.row[i][place->vector] = from_unorm(
                    wide ? (sums[i] + (0x8000 * 256 + 128)) >> 8 : (vi)widen_sum8((vs)sums[i]), 16);
    }
}

/* By stored place. gcc would keep an array in memory. */
typedef struct srgb_sums {
    srgb_sum first, second, third, alpha;
} srgb_sums;

INLINE srgb_sums sum_srgb_place(const char *memory, const row_place *place, int row_step)
{
    const char *starts[2] = {memory, memory + (size_t)row_step * WIDE_SRGB_BYTES};
    __asm__("" : "+r"(starts[1])); /* or gcc adds the step to each lane's address */
    vi rows[2][4];
    UNROLL
    for (int i = 0; i < 8; i++) /* in this order, few indices wait in registers */
        rows[i % 2][i / 2] = pair_channels(
            load_lane_quad(starts[i % 2], lanes_in_memory(&place->offset), WIDE_SRGB_BYTES, i / 2));
    transpose_quads(rows[0]);
    transpose_quads(rows[1]);
#define SUM(i) sum_srgb((tap_pairs){rows[0][i], rows[1][i]}, place->weights, i)
    return (srgb_sums){SUM(0), SUM(1), SUM(2), SUM(3)};
#undef SUM
}

INLINE void sum_wide_srgb(const summing *job, bool has_alpha, bool single)
{
    const char *memory = job->texture->memory;
    const int base_step = job->texture->levels.row_step[0];
    vf *const first = job->out.row[0], *const second = job->out.row[1], *const third = job->out.row[2],
              *const alpha = job->out.row[3];
    for (const row_place *place = job->first, *end = job->end; place < end; place++) {
        srgb_sums total = sum_srgb_place(memory, place, single ? base_step : place->row_step);
        while (!single && place->vector < 0) {
            place++;
            srgb_sums next = sum_srgb_place(memory, place, place->row_step);
            total =
                (srgb_sums){add_srgb_sums(total.first, next.first), add_srgb_sums(total.second, next.second),
                            add_srgb_sums(total.third, next.third), add_srgb_sums(total.alpha, next.alpha)};
        }
        int vector = place->vector;
        if (first)
            first[vector] = srgb_result(total.first.sum, 0);
        if (second)
            second[vector] = srgb_result(total.second.sum, 1);
        if (third)
            third[vector] = srgb_result(total.third.sum, 2);
        if (alpha)
            alpha[vector] = has_alpha ? srgb_result(total.alpha.sum, 3) : splat_f(1);
    }
}

typedef void summer(const summing *job);

#define SUMMERS(name, sum, ...) \
    static void name##_single(const summing *job) \
    { \
        sum(job, __VA_ARGS__, true); \
    } \
    static void name##_several(const summing *job) \
    { \
        sum(job, __VA_ARGS__, false); \
    } \
    static summer *const name[2] = {name##_several, name##_single};

SUMMERS(sum_r8, sum_unorm, 1, false)
SUMMERS(sum_rg8, sum_unorm, 2, false)
SUMMERS(sum_rgba8, sum_unorm, 4, false)
SUMMERS(sum_r16, sum_unorm, 1, true)
SUMMERS(sum_srgb_color, sum_wide_srgb, false)
SUMMERS(sum_srgb_alpha, sum_wide_srgb, true)

static summer *const *choose_summers(const gr_bound_texture *texture, const channel_rows *out)
{
    sampler_traits k = texture->traits;
    if (k.type == TEXEL_SRGB)
        return out->row[3] && !texture->opaque ? sum_srgb_alpha : sum_srgb_color;
    if (k.channels > 1)
        return k.channels == 2 ? sum_rg8 : sum_rgba8;
    return k.type == TEXEL_UNORM16 ? sum_r16 : sum_r8;
}

void gr_sample_rows(const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods)
{
    row_place places[MAX_ROW_PLACES];
    summing job = {texture, places};
    bool volume = texture->traits.kind == GR_TEXTURE_3D;
    if (find_channel_rows(&job.out, texture, lookup, texture->traits.channels))
        gr_write_missing_channels(texture, lookup);
    if (texture->traits.channels == 1 && !job.out.row[0])
        return;
    summer *sum = choose_summers(texture, &job.out)[!lods && !volume];
    for (uint64_t vectors = lookup->vectors; vectors; sum(&job)) {
        set_float_mode(FLOAT_DOWN);
        job.end = placers[texture->row_wrap][volume][lods != NULL](places, &vectors, texture, lookup, lods);
        if (!job.end)
            job.end = placers[ROWS_ANY][volume][lods != NULL](places, &vectors, texture, lookup, lods);
        set_float_mode(FLOAT_NEAREST);
    }
}
