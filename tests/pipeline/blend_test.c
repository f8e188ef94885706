/* What the captures leave out of the color output stage. */
#include "tests/pipeline/canvas.h"

enum { FIRST_COLOR = GR_FORMAT_R8, LAST_COLOR = GR_FORMAT_RGBA32F };

/* The textbook value of a factor, for source s, destination d and constant k. */
static double factor(gr_factor which, int channel, const float s[4], const float d[4], const float k[4])
{
    const float plain[] = {0,    s[channel], s[3], d[channel],
                           d[3], k[channel], k[3], channel == 3 ? 1 : fminf(s[3], 1 - d[3])};
    return (double)(which % 2 ? 1 - plain[which / 2] : plain[which / 2]);
}

static double blended(gr_blend_equation e, int channel, const float s[4], const float d[4], const float k[4])
{
    double p = (double)s[channel] * factor(e.src, channel, s, d, k),
           q = (double)d[channel] * factor(e.dst, channel, s, d, k);
    double results[] = {p + q, p - q, q - p, (double)fminf(s[channel], d[channel]),
                        (double)fmaxf(s[channel], d[channel])};
    return results[e.op];
}

/* What decoding gives for an ideal result, and by how much three roundings may move it. */
static double as_stored(const gr_format_info *info, int channel, double x, double *tolerance)
{
    bool is_float = info->encoding >= GR_ENCODING_HALF, is_signed = info->encoding == GR_ENCODING_SNORM;
    int bits = info->bits[channel], mantissa = bits == 32 ? 23 : bits == 16 ? 10 : bits - 5;
    *tolerance = 2.5 / (ldexp(1, is_float ? mantissa : bits - is_signed) - 1);
    if (is_float)
        return info->encoding == GR_ENCODING_SMALL_FLOAT ? fmax(x, 0) : x;
    x = fmin(fmax(x, -is_signed), 1);
    if (info->encoding != GR_ENCODING_SRGB || channel == 3)
        return x;
    *tolerance = x < 0.1 ? 0.15 : 0.025; /* the curve is steep near 0, where differences cancel */
    return x <= 0.0031308 ? 12.92 * x : 1.055 * pow(x, 1 / 2.4) - 0.055;
}

static gr_blend_equation random_equation(uint64_t *seed)
{
    uint32_t bits = test_random(seed);
    return (gr_blend_equation){bits % 8 % 5, bits / 8 % 15, bits / 120 % 15};
}

TEST(every_format_blends_and_masks_by_the_textbook)
{
    uint64_t seed = 5;
    for (unsigned round = 0; round < 60 * (LAST_COLOR - FIRST_COLOR + 1); round++) {
        gr_format format = FIRST_COLOR + round / 60;
        const gr_format_info *info = gr_format_describe(format);
        gr_canvas c = gr_canvas_create(5, 3, 1, format, GR_FORMAT_NONE);
        gr_state state = {.color = {{round % 6 != 0, random_equation(&seed),
                                     .keep = round % 4 < 2 ? 0 : test_random(&seed) & 15}}};
        state.color[0].alpha = random_equation(&seed);
        float source[4], *stored = c.pass->desc.color[0].clear_color;
        for (int k = 0; k < 4; k++) { /* a 2-bit alpha holds thirds, and a missing one reads 1 */
            source[k] = (float)(test_random(&seed) % 17) / 16;
            stored[k] = k < 3                ? (float)(test_random(&seed) % 17) / 16
                        : info->channels < 4 ? 1
                                             : (float)(round % 4) / 3;
            state.blend_constant[k] = (float)(test_random(&seed) % 17) / 16;
        }
        gr_canvas_fill(&c, &gr_shader_probe_flat, state, 0, source);
        for (int k = 0; k < info->channels; k++) {
            const gr_color_state *color = &state.color[0];
            double ideal = color->keep >> k & 1 ? (double)stored[k]
                           : !color->blend      ? (double)source[k]
                                           : blended(k < 3 ? color->rgb : color->alpha, k, source, stored,
                                                     state.blend_constant);
            double tolerance, expected = as_stored(info, k, ideal, &tolerance),
                              actual = (double)gr_canvas_colors(&c)[14][k];
            CHECK_THAT(fabs(actual - expected) <= tolerance, "%s, round %u: channel %d is %g, not %g",
                       info->name, round, k, actual, expected);
        }
        gr_canvas_destroy(&c);
    }
}

/* Blends (source, source, source, alpha) once into a target that holds the given bits. */
static uint32_t blend_bits(gr_format format, uint32_t stored, gr_blend_equation equation, float source,
                           float alpha)
{
    gr_error err;
    gr_image image;
    uint32_t texel[4] = {stored, stored, stored, stored};
    gr_canvas c = gr_canvas_create(1, 1, 1, format, GR_FORMAT_NONE);
    c.color->data = texel;
    c.pass->desc.color[0].clear = false;
    gr_state state = {.color = {{true, equation, ADD_ONE_ONE}}};
    gr_canvas_fill(&c, &gr_shader_probe_flat, state, 0, (float[]){source, source, source, alpha});
    gr_canvas_run(&c, NULL);
    CHECK_OK(gr_run_read(c.run, &image, (gr_view){c.color}, 0, &err), err);
    memcpy(texel, image.texels, sizeof *texel);
    gr_image_free(&image);
    gr_canvas_destroy(&c);
    return texel[0];
}

TEST(special_values_blend_as_on_the_gpu) /* docs/hardware/output.md */
{
    const gr_blend_equation add = ADD_ONE_ONE, min = {GR_BLEND_MIN}, max = {GR_BLEND_MAX};
    const gr_blend_equation over = {GR_BLEND_ADD, GR_FACTOR_SRC_ALPHA, GR_FACTOR_INV_SRC_ALPHA};
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA16F, 0x7e01fe01, add, 1, 1), 0x7fff7fff);  /* one NaN */
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA16F, 0x7e018000, add, 0, 0), 0x7e018000);  /* a skipped write */
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA16F, 0x7e01fe01, min, -2, 1), 0xc000c000); /* NaN loses */
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA16F, 0xc4000000, min, -0.0F, 1), 0xc4008000);
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA16F, 0x7c007e00, over, 1, 1), 0x3c003c00); /* 0 times anything */
    CHECK_EQ(blend_bits(GR_FORMAT_RG16F, 0x7bff0001, add, 1e9F, 1), 0x7c007bff); /* only blending overflows */
    CHECK_EQ(blend_bits(GR_FORMAT_R32F, 0x80000000, max, 0, 1), 0);
    CHECK_EQ(blend_bits(GR_FORMAT_R32F, 0x80000001, min, 1, 1), 0x80000000); /* flushed */
    CHECK_EQ(blend_bits(GR_FORMAT_R32F, 0x80000001, over, 1, 0), 0x80000001);
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA8_SNORM, 0x80808080, add, 0, 0), 0x80808080);
    CHECK_EQ(blend_bits(GR_FORMAT_RGBA8_SNORM, 0x80808080, add, 0, 1), 0x00818181);
}

/* An edge through the pixels' centers leaves half the samples at 0.25 and half at 0.75. */
TEST(every_format_resolves_to_the_mean)
{
    for (unsigned n = 0; n < 3 * (LAST_COLOR - FIRST_COLOR + 1); n++) {
        const gr_format_info *info = gr_format_describe(FIRST_COLOR + n / 3);
        gr_canvas c = gr_canvas_create(8, 2, 2 << n % 3, FIRST_COLOR + n / 3, GR_FORMAT_NONE);
        gr_view mean = {gr_add_texture(c.frame, &(gr_texture){NULL, GR_TEXTURE_2D, c.color->format, 8, 2})};
        c.pass->desc.color[0] = (gr_color_target){{c.color}, true, {0.25F, 0.25F, 0.25F, 0.25F}, mean};
        canvas_vertex corners[3] = {gr_canvas_vertex(&c, 3.5, -20, 0, 0.75F),
                                    gr_canvas_vertex(&c, 3.5, 20, 0, 0), gr_canvas_vertex(&c, 40, 0, 0, 0)};
        gr_canvas_draw(&c, &gr_shader_probe_flat, (gr_state){0}, corners, 3);
        canvas_texel *stored = gr_canvas_read(&c, mean, 0);
        for (int i = 0; i < 8 * info->channels; i++) {
            int x = i % 8, k = i / 8;
            double tolerance, expected = as_stored(info, k, x < 3 ? 0.25 : x == 3 ? 0.5 : 0.75, &tolerance);
            CHECK_NEAR(stored[x][k], expected, tolerance / 2);
        }
        gr_canvas_destroy(&c);
    }
}
