#include "golden/check/verdict.h"
#include "golden/check/regions.h"
#include "golden/support/span.h"
#include <math.h>
#include <stdlib.h>

enum { TEXELS_PER_STRAY = 10000 };

typedef struct comparison {
    gr_verdict *verdict;
    uint8_t *marks;
    const gr_range *range;
    const gr_image *image;
    const gr_format_info *format;
    float half_code[4];          /* a capture in a finer format still means the nearest code */
    double worst[GR_TEST_COUNT]; /* as given by use_of */
    bool excuses_strays;         /* then marks holds those of a strict comparison */
    gr_area area;
    gr_area_values captured, reference;
} comparison;

/* The share of its room that a value takes: 0 at the reference, and over 1 if it fails. */
static double use_of(const gr_finding *f, float extra)
{
    if (!isfinite(f->captured) || !isfinite(f->reference))
        return HUGE_VAL;
    double distance = (double)f->captured - (double)f->reference;
    double room = (double)(distance > 0 ? f->allowed.high - f->reference : f->reference - f->allowed.low);
    return fabs(distance) / fmax(room + (double)extra, 0x1p-149);
}

/* Returns whether the finding passes its test. */
static bool weigh(comparison *c, gr_test test, gr_finding finding, double use)
{
    gr_finding *worst = &c->verdict->findings[test];
    if (use > c->worst[test]) {
        c->worst[test] = use;
        finding.failures = worst->failures;
        *worst = finding;
    }
    return use <= 1;
}

static bool same_bits(const comparison *c, size_t texel)
{
    return memcmp(gr_texel_address(c->image, texel), gr_texel_address(&c->range->reference, texel),
                  (size_t)c->format->bytes) == 0;
}

/* No number of renderings finds every way that edges, slivers and ties can meet in one texel. What they
 * miss takes about a value that belongs next door. It is alone, except in depth, which shows the thin
 * triangles of another clipper. */
static bool is_stray(const comparison *c, const gr_finding *f)
{
    gr_interval around = f->allowed;
    for (int i = 0; i < 9; i++) {
        int x = f->x + i % 3 - 1, y = f->y + i / 3 - 1;
        if (i == 4 || x < 0 || y < 0 || x >= c->image->width || y >= c->image->height)
            continue;
        size_t texel = (size_t)y * (size_t)c->image->width + (size_t)x;
        if (c->marks[texel] == GR_MARK_OUTSIDE && !(c->format->depth && f->channel == 0))
            return false;
        gr_interval next = gr_allowed(c->range, texel, f->channel);
        around = (gr_interval){fminf(around.low, next.low), fmaxf(around.high, next.high)};
    }
    float four_codes = c->format->encoding > GR_ENCODING_SRGB ? 0.03F * fabsf(f->reference) : 4.0F / 255;
    float extra =
        c->half_code[f->channel] + (c->format->depth ? 0 : fminf((around.high - around.low) / 2, four_codes));
    return f->captured >= around.low - extra && f->captured <= around.high + extra;
}

static gr_mark judge_texel(comparison *c, int x, int y, size_t texel)
{
    gr_rgba captured = c->captured.texels[y][x], reference = c->reference.texels[y][x];
    gr_finding finding = {.x = c->area.x + x, .y = c->area.y + y};
    bool equal = true, inside = true, nonfinite = false, stray = false;
    for (int k = 0; k < c->range->channels; k++) {
        if (captured[k] == reference[k] || fabsf(captured[k] - reference[k]) < c->half_code[k] ||
            (isnan(captured[k]) && isnan(reference[k])))
            continue;
        finding = (gr_finding){
            0, finding.x, finding.y, k, reference[k], captured[k], gr_allowed(c->range, texel, k)};
        equal = false;
        nonfinite |= !isfinite(captured[k]);
        double use = use_of(&finding, c->half_code[k]);
        if (use > 1 && c->excuses_strays && is_stray(c, &finding))
            stray = true;
        else
            inside &= weigh(c, GR_TEST_TEXEL, finding, use);
    }
    if (equal && c->range->exact && c->image->format == c->range->reference.format && !same_bits(c, texel)) {
        int k = 0; /* the sign of a zero, or the payload of a NaN */
        while (k + 1 < c->range->channels && ((vi)captured)[k] == ((vi)reference)[k])
            k++;
        finding =
            (gr_finding){0, finding.x, finding.y, k, reference[k], captured[k], {reference[k], reference[k]}};
        equal = inside = weigh(c, GR_TEST_TEXEL, finding, 2);
    }
    c->verdict->different += !equal;
    c->verdict->strays += stray;
    c->verdict->nonfinite += nonfinite;
    c->verdict->findings[GR_TEST_TEXEL].failures += !inside;
    return equal ? GR_MARK_EQUAL : inside ? GR_MARK_ALLOWED : GR_MARK_OUTSIDE;
}

static void fail_square(comparison *c, gr_test test, gr_area square)
{
    c->verdict->findings[test].failures++;
    for (int y = square.y; y < square.y + square.height; y++) {
        uint8_t *row = c->marks + (size_t)y * (size_t)c->image->width;
        for (int x = square.x; x < square.x + square.width; x++)
            row[x] = row[x] == GR_MARK_OUTSIDE ? GR_MARK_OUTSIDE : GR_MARK_IN_BAD_BLOCK;
    }
}

static void judge_mean(comparison *c)
{
    gr_area area = c->area;
    bool inside = true;
    for (int k = 0; k < c->range->channels; k++) {
        float reference = c->reference.mean[k], captured = c->captured.mean[k];
        if (captured == reference || !isfinite(captured - reference))
            continue;
        gr_finding finding = {
            0,        area.x + area.width / 2,           area.y + area.height / 2, k, reference,
            captured, gr_allowed_mean(c->range, area, k)};
        inside &= weigh(c, GR_TEST_BIAS, finding, use_of(&finding, 0));
    }
    if (!inside)
        fail_square(c, GR_TEST_BIAS, area);
}

static void judge_block(comparison *c, int block)
{
    gr_area square = {0, c->area.x + block % GR_BLOCKS_ACROSS * GR_BLOCK_SIZE,
                      c->area.y + block / GR_BLOCKS_ACROSS * GR_BLOCK_SIZE, GR_BLOCK_SIZE, GR_BLOCK_SIZE};
    bool inside = true;
    for (int k = 0; k < c->range->channels; k++) {
        float reference = c->reference.spread[block][k], captured = c->captured.spread[block][k];
        if (!(4 * captured < reference) || !isfinite(captured - reference))
            continue;
        gr_finding finding = {0,
                              square.x + GR_BLOCK_SIZE / 2,
                              square.y + GR_BLOCK_SIZE / 2,
                              k,
                              reference,
                              captured,
                              {gr_least_spread(c->range, c->area, block, k), INFINITY}};
        if (captured < finding.allowed.low)
            inside &= weigh(c, GR_TEST_DETAIL, finding, 2 + (double)finding.allowed.low);
    }
    if (!inside)
        fail_square(c, GR_TEST_DETAIL, square);
}

static void judge_area(comparison *c)
{
    gr_read_area(&c->captured, c->image, c->area);
    gr_read_area(&c->reference, &c->range->reference, c->area);
    size_t different = c->verdict->different;
    for (int y = 0; y < c->area.height; y++) {
        size_t texel = (size_t)(c->area.y + y) * (size_t)c->image->width + (size_t)c->area.x;
        for (int x = 0; x < c->area.width; x++, texel++) {
            bool same = !c->range->exact && all(eq_f(c->captured.texels[y][x], c->reference.texels[y][x]));
            c->marks[texel] = (uint8_t)(same ? GR_MARK_EQUAL : judge_texel(c, x, y, texel));
        }
    }
    if (c->range->exact || c->verdict->different == different)
        return;
    judge_mean(c);
    /* In 32 bits, rounding noise would count as detail. */
    for (int block = 0; block < GR_AREA_BLOCKS && c->format->bits[0] <= 16; block++)
        judge_block(c, block);
}

static bool compare(comparison *c, bool excuses_strays)
{
    gr_verdict *verdict = c->verdict;
    *verdict = (gr_verdict){0};
    memset(c->worst, 0, sizeof c->worst);
    c->excuses_strays = excuses_strays;
    for (int k = 0; k < c->range->channels; k++) {
        float scale = gr_code_scale(c->format, k);
        c->half_code[k] = scale > 0 ? 0.5F / scale : 0;
    }
    for (int i = 0, count = gr_area_count(c->image); i < count; i++) {
        c->area = gr_area_at(c->image, i);
        if (!gr_same_area(c->image, &c->range->reference, c->area))
            judge_area(c);
    }
    double use = 0;
    for (int test = 0; test < GR_TEST_COUNT; test++)
        use = fmax(use, c->worst[test]);
    verdict->passed = use <= 1;
    verdict->margin = fmax(1 - use, 0);
    return verdict->passed;
}

static bool may_be_strays(const comparison *c)
{
    const gr_finding *findings = c->verdict->findings;
    size_t texels = (size_t)c->image->width * (size_t)c->image->height;
    return !c->range->exact && c->range->target->last_pass >= 0 && !c->verdict->nonfinite &&
           !findings[GR_TEST_BIAS].failures && !findings[GR_TEST_DETAIL].failures &&
           findings[GR_TEST_TEXEL].failures <= 1 + texels / TEXELS_PER_STRAY;
}

/* A failure is always told in full, strays included. */
static bool decide(comparison *c, gr_error *err)
{
    if (compare(c, false) || (may_be_strays(c) && (compare(c, true) || compare(c, false))))
        return true;
    gr_mark failed = c->verdict->findings[GR_TEST_TEXEL].failures ? GR_MARK_OUTSIDE : GR_MARK_IN_BAD_BLOCK;
    return gr_find_regions(c->verdict, c->marks, failed, c->image->width, c->image->height, err);
}

bool gr_compare_to_range(gr_verdict *verdict, uint8_t *marks, const gr_range *range, const gr_image *image,
                         gr_error *err)
{
    *verdict = (gr_verdict){.wrong_size = image->width != range->reference.width ||
                                          image->height != range->reference.height};
    if (verdict->wrong_size)
        return true;
    uint8_t *own_marks = marks ? NULL : malloc((size_t)image->width * (size_t)image->height);
    if (!marks && !own_marks)
        return gr_fail(err, GR_ERROR_MEMORY, "no memory to compare the images");
    memset(marks ? marks : own_marks, GR_MARK_EQUAL, (size_t)image->width * (size_t)image->height);
    comparison c = {verdict, marks ? marks : own_marks, range, image,
                    gr_format_describe(range->target->format)};
    bool ok = decide(&c, err);
    free(own_marks);
    return ok;
}

/* What too few renderings miss is rare, and is scattered or lies along a sliver. */
static bool is_near_miss(const gr_verdict *verdict, const gr_image *image)
{
    enum { FEW = 24, TEXELS_PER_MISS = 500 };
    const gr_finding *findings = verdict->findings;
    const gr_region *largest = &verdict->regions[0];
    size_t texels = (size_t)image->width * (size_t)image->height, outside = findings[GR_TEST_TEXEL].failures;
    bool filled = 4 * largest->texels > 3 * (size_t)largest->width * (size_t)largest->height;
    bool is_patch = outside > FEW && largest->width > 3 && largest->height > 3 &&
                    (filled || findings[GR_TEST_DETAIL].failures);
    return !verdict->passed && !verdict->wrong_size && !verdict->nonfinite && !is_patch &&
           outside <= FEW + texels / TEXELS_PER_MISS &&
           findings[GR_TEST_BIAS].failures + findings[GR_TEST_DETAIL].failures <= FEW;
}

bool gr_judge(gr_verdict *verdict, gr_tolerance *tolerance, int subject, const gr_image *image, gr_error *err)
{
    const gr_range *range = gr_tolerance_range(tolerance, subject);
    while (gr_compare_to_range(verdict, NULL, range, image, err)) {
        if (!is_near_miss(verdict, image) || !gr_tolerance_can_refine(tolerance) ||
            range->target->last_pass < 0)
            return true;
        if (!gr_tolerance_refine(tolerance, err))
            return false;
    }
    return false;
}
