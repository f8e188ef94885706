/* Each mistake is made on purpose to the reference, which should then look like the capture. */
#include "golden/check/cause.h"
#include "golden/check/conventions.h"
#include "golden/support/span.h"
#include "scenes/math.h"
#include <math.h>

enum { SAMPLES = 6000, PITCH_SAMPLES = 200, MOST_PADDING = 256 };

typedef struct mistake {
    const char *text;
    gr_conventions conventions;
    bool srgb_twice;
    int dx, dy;  /* where the picture went, in half texels */
    int padding; /* texels after each row that were taken for image; if negative, image taken for padding */
} mistake;

typedef struct suspects {
    const gr_target *target;
    const gr_image *reference, *capture;
    const gr_format_info *format;
} suspects;

static const mistake fixed_mistakes[] = {
    {"it is upside down; if your rows run from the bottom, give --flip-y", {.flip_y = true}},
    {"red and blue are swapped; if you capture BGRA, give --swap-red-blue", {.swap_red_blue = true}},
    {"it is upside down, and red and blue are swapped; see --flip-y and --swap-red-blue",
     {.flip_y = true, .swap_red_blue = true}},
    {"the sRGB encoding is missing; if you save linear values on purpose, give --linear", {.linear = true}},
    {"the sRGB encoding is doubled: it was applied twice, as by a shader and an sRGB target",
     .srgb_twice = true},
    {"alpha is premultiplied; if your capture tool does that, give --premultiplied", {.premultiplied = true}},
    {"depth is reversed; if you store 1 - z, give --depth reversed", {.depth = GR_DEPTH_REVERSED}},
    {"depth went through a -1..1 clip range and lies in 0.5..1; see --depth upper-half",
     {.depth = GR_DEPTH_UPPER_HALF}},
    {"depth is in -1..1; if you save it so, give --depth signed", {.depth = GR_DEPTH_SIGNED}},
};

static bool read_texel(float rgba[4], const gr_image *image, int x, int y)
{
    if (x < 0 || y < 0 || x >= image->width || y >= image->height)
        return false;
    gr_decode_texels(rgba, image->format,
                     gr_texel_address(image, (size_t)y * (size_t)image->width + (size_t)x), 1);
    return true;
}

/* The reference's texel that would land at (x, y). Fails if there is none. */
static bool read_moved(float rgba[4], const gr_image *reference, const mistake *m, int x, int y)
{
    if (m->padding) {
        int written = reference->width + (m->padding > 0 ? m->padding : 0), read = written - m->padding;
        return read_texel(rgba, reference, (y * read + x) % written, (y * read + x) / written);
    }
    y = m->conventions.flip_y ? reference->height - 1 - y : y;
    int taps = m->dx % 2 || m->dy % 2 ? 4 : 1;
    for (int i = 0; i < taps; i++) {
        float tap[4];
        if (!read_texel(tap, reference, x - m->dx / 2 - m->dx % 2 * (i % 2),
                        y - m->dy / 2 - m->dy % 2 * (i / 2)))
            return false;
        for (int c = 0; c < 4; c++)
            rgba[c] = (i ? rgba[c] : 0) + tap[c] / (float)taps;
    }
    return true;
}

/* The mean difference that the mistake leaves, over texels that a stride spreads evenly. */
static double residue(const suspects *s, const mistake *m, int samples)
{
    size_t width = (size_t)s->capture->width, texels = width * (size_t)s->capture->height, compared = 0;
    double sum = 0;
    for (int i = 0; i < samples; i++) {
        size_t at = (size_t)((uint64_t)((uint32_t)i * 0x9e3779b9U) * texels >> 32);
        int x = (int)(at % width), y = (int)(at / width);
        float captured[4], moved[4];
        if (!read_texel(captured, s->capture, x, y) || !read_moved(moved, s->reference, m, x, y))
            continue;
        compared++;
        for (int c = 0; c < (s->format->depth ? 1 : s->format->channels); c++) {
            bool swapped = m->conventions.swap_red_blue && s->format->channels >= 3 && c % 2 == 0;
            float value = gr_as_captured(&m->conventions, s->target, moved, swapped ? 2 - c : c);
            value =
                m->srgb_twice && c < 3 && !s->format->depth ? (float)gr_linear_to_srgb((double)value) : value;
            float difference = fabsf(value - captured[c]);
            sum += isfinite(difference) ? (double)difference : 0;
        }
    }
    return 4 * compared > (size_t)samples ? sum / (double)compared : HUGE_VAL;
}

static mistake likeliest_pitch(const suspects *s)
{
    mistake best = {"the row pitch is wrong, so the rows shear; for a raw dump, give --row-pitch"},
            tried = best;
    double least = HUGE_VAL;
    for (tried.padding = -MOST_PADDING; tried.padding <= MOST_PADDING; tried.padding++) {
        double left = tried.padding ? residue(s, &tried, PITCH_SAMPLES) : least;
        if (left < least) {
            least = left;
            best = tried;
        }
    }
    return best;
}

typedef struct explanation {
    const char *text;
    double residue;
} explanation;

static void consider(explanation *best, const char *text, double left, double at_most)
{
    if (left < at_most && left < best->residue)
        *best = (explanation){text, left};
}

const char *gr_likely_cause(const gr_target *target, const gr_image *reference, const gr_image *capture)
{
    suspects s = {target, reference, capture, gr_format_describe(target->format)};
    double whole = residue(&s, &(mistake){0}, SAMPLES);
    explanation best = {NULL, whole};
    for (size_t i = 0; i < sizeof fixed_mistakes / sizeof *fixed_mistakes; i++)
        consider(&best, fixed_mistakes[i].text, residue(&s, &fixed_mistakes[i], SAMPLES), 0.25 * whole);
    mistake pitch = likeliest_pitch(&s);
    consider(&best, pitch.text, residue(&s, &pitch, SAMPLES), 0.25 * whole);
    for (int i = 0; i < 9; i++) {
        int dx = i % 3 - 1, dy = i / 3 - 1;
        consider(&best, "a one-pixel shift, as from a wrong viewport or copy offset",
                 residue(&s, &(mistake){.dx = 2 * dx, .dy = 2 * dy}, SAMPLES), 0.4 * whole);
        /* Edges cannot move by half a texel, so this explains less. A blur would fit both ways. */
        if (residue(&s, &(mistake){.dx = -dx, .dy = -dy}, SAMPLES) > 1.2 * whole)
            consider(&best, "a half-pixel shift: pixel centres lie at +0.5, unlike in Direct3D 9",
                     residue(&s, &(mistake){.dx = dx, .dy = dy}, SAMPLES), 0.9 * whole);
    }
    return best.text;
}
