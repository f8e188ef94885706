#include "golden/tolerance/range.h"
#include <math.h>
#include <stdlib.h>

/* Renderings only sample the outcomes, so a range reaches past them by a share of their span, and by at
 * least one step of the format. Formats finer than 8 bits show more of what was missed. The mean of an area
 * gets only a part of that step. */
static const float coarse_share = 0.125F, fine_share = 0.5F, mean_steps = 0.25F;

/* 32-bit floats show every rounding of a shader. Their step stands for its pow, exp and long sums. */
static const float float_arithmetic = 0x1p-16F;

float gr_code_scale(const gr_format_info *format, int channel)
{
    if (format->stencil && channel == 1)
        return 1;
    if (format->encoding > GR_ENCODING_SRGB)
        return 0;
    return (float)((1 << (format->bits[channel] - (format->encoding == GR_ENCODING_SNORM))) - 1);
}

float gr_format_step(const gr_format_info *format, int channel, float value)
{
    float scale = gr_code_scale(format, channel);
    if (scale > 0 || format->depth)
        return scale > 0 ? 1 / scale : 0x1p-24F;
    if (format->encoding == GR_ENCODING_FLOAT)
        return fabsf(value) * float_arithmetic;
    int fraction_bits = format->bits[channel] - 5 - (format->encoding == GR_ENCODING_HALF);
    return fmaxf(fabsf(value), 0x1p-14F) / (float)(1 << fraction_bits);
}

static size_t texel_count(const gr_range *range)
{
    return (size_t)range->reference.width * (size_t)range->reference.height;
}

typedef struct inclusion {
    gr_range *range;
    const gr_image *image;
    bool first;
} inclusion;

static void include_row(float *low, float *high, const gr_rgba *texels, int width, int channels, bool first)
{
    float packed[3 * GR_AREA_SIZE + 4] = {0};
    const float *values = channels == 4 ? (const float *)texels : packed;
    for (int x = 0; channels < 4 && x < width; x++)
        store_f(packed + x * channels, texels[x]);
    int count = width * channels, i = 0;
    for (; !first && i + 4 <= count; i += 4) {
        store_f(low + i, gr_lesser(load_f(low + i), load_f(values + i)));
        store_f(high + i, gr_greater(load_f(high + i), load_f(values + i)));
    }
    for (; i < count; i++) {
        low[i] = first || values[i] < low[i] ? values[i] : low[i];
        high[i] = first || values[i] > high[i] ? values[i] : high[i];
    }
}

static void include_area(void *user, size_t index, int thread)
{
    const inclusion *job = user;
    gr_range *range = job->range;
    gr_area area = gr_area_at(job->image, (int)index);
    if (!job->first && gr_same_area(job->image, &range->reference, area))
        return;
    gr_area_values values;
    gr_read_area(&values, job->image, area);
    for (int y = 0; y < area.height; y++) {
        size_t at =
            ((size_t)(area.y + y) * (size_t)job->image->width + (size_t)area.x) * (size_t)range->channels;
        include_row(range->low + at, range->high + at, values.texels[y], area.width, range->channels,
                    job->first);
    }
    gr_area_range *known = &range->areas[index];
    known->low_mean = job->first ? values.mean : gr_lesser(known->low_mean, values.mean);
    known->high_mean = job->first ? values.mean : gr_greater(known->high_mean, values.mean);
    for (int i = 0; i < GR_AREA_BLOCKS; i++)
        known->least_spread[i] =
            job->first ? values.spread[i] : gr_lesser(known->least_spread[i], values.spread[i]);
    (void)thread;
}

void gr_range_include(gr_range *range, gr_context *ctx, const gr_image *image)
{
    gr_parallel(ctx, (size_t)gr_area_count(image), include_area, &(inclusion){range, image, false});
}

bool gr_range_create(gr_range *range, gr_context *ctx, const gr_target *target, gr_image reference,
                     bool exact, gr_error *err)
{
    *range = (gr_range){target, reference, gr_format_describe(target->format)->channels, exact};
    size_t bytes = texel_count(range) * (size_t)range->channels * sizeof(float);
    size_t areas = (size_t)gr_area_count(&reference);
    range->low = malloc(bytes);
    range->high = malloc(bytes);
    range->areas = malloc(areas * sizeof *range->areas);
    if (!range->low || !range->high || !range->areas)
        return gr_fail(err, GR_ERROR_MEMORY, "no memory for the tolerance of %s", target->name);
    gr_parallel(ctx, areas, include_area, &(inclusion){range, &reference, true});
    return true;
}

void gr_range_free(gr_range *range)
{
    gr_image_free(&range->reference);
    free(range->low);
    free(range->high);
    free(range->areas);
    *range = (gr_range){0};
}

/* Stencil counts, and an alpha that is always 0 or always 1, leave nothing to round. */
static float rounding_step(const gr_range *range, int channel, gr_interval span)
{
    const gr_format_info *format = gr_format_describe(range->target->format);
    bool constant_alpha = channel == 3 && span.low == span.high && (span.low == 0 || span.low == 1);
    if (constant_alpha || (format->stencil && channel == 1))
        return 0;
    return gr_format_step(format, channel, fmaxf(fabsf(span.low), fabsf(span.high)));
}

gr_interval gr_allowed(const gr_range *range, size_t texel, int channel)
{
    size_t at = texel * (size_t)range->channels + (size_t)channel;
    gr_interval span = {range->low[at], range->high[at]};
    if (range->exact || !isfinite(span.high - span.low))
        return span;
    const gr_format_info *format = gr_format_describe(range->target->format);
    float share = format->bits[channel] == 8 ? coarse_share : fine_share;
    float beyond = fmaxf(share * (span.high - span.low), rounding_step(range, channel, span));
    double scale = (double)gr_code_scale(format, channel);
    if (scale == 0)
        return (gr_interval){span.low - beyond, span.high + beyond};
    double codes = (double)(int32_t)((double)beyond * scale + 0.01);
    double least = format->encoding == GR_ENCODING_SNORM ? -1 : 0, most = scale == 1 ? 255 : 1;
    return (gr_interval){(float)fmax((double)span.low - codes / scale, least),
                         (float)fmin((double)span.high + codes / scale, most)};
}

/* Texels that stray on their own move the mean by the root of their summed squares at most. */
gr_interval gr_allowed_mean(const gr_range *range, gr_area area, int channel)
{
    double squares = 0;
    float largest = 0, count = (float)(area.width * area.height);
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            size_t at = ((size_t)y * (size_t)range->reference.width + (size_t)x) * (size_t)range->channels +
                        (size_t)channel;
            float width = range->high[at] - range->low[at];
            squares += (double)width * (double)width;
            largest = fabsf(range->high[at]) > largest ? fabsf(range->high[at]) : largest;
        }
    const gr_format_info *format = gr_format_describe(range->target->format);
    const gr_area_range *known = &range->areas[area.index];
    gr_interval span = {known->low_mean[channel], known->high_mean[channel]};
    float step = gr_format_step(format, channel, largest);
    bool fine = format->depth || format->encoding == GR_ENCODING_FLOAT;
    float beyond = coarse_share * (span.high - span.low) + (float)sqrt(squares) / count +
                   step * (fine ? 1 : mean_steps + 1 / sqrtf(count));
    return (gr_interval){span.low - beyond, span.high + beyond};
}

float gr_least_spread(const gr_range *range, gr_area area, int block, int channel)
{
    const gr_area_range *known = &range->areas[area.index];
    float least = known->least_spread[block][channel];
    float step = gr_format_step(gr_format_describe(range->target->format), channel,
                                fabsf(known->high_mean[channel]) + least);
    return 0.25F * (least - 1.5F * step);
}

double gr_share_wider_than(const gr_range *range, float width)
{
    size_t wide = 0;
    for (size_t texel = 0, at = 0; texel < texel_count(range); texel++, at += (size_t)range->channels)
        for (int c = 0; c < range->channels; c++) {
            if (2 * (range->high[at + (size_t)c] - range->low[at + (size_t)c]) < width - 2.0F / 255)
                continue;
            gr_interval allowed = gr_allowed(range, texel, c);
            if (allowed.high - allowed.low > width * 1.001F) {
                wide++;
                break;
            }
        }
    return (double)wide / (double)texel_count(range);
}
