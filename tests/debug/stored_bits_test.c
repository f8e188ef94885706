/* The trace of any pixel of any case ends in the bits that a normal render stores. */
#include "golden/debug/history.h"
#include "golden/support/span.h"
#include "techniques/builtin.h"
#include "tests/support/test.h"
#include <stdlib.h>

enum { WIDTH = 161, HEIGHT = 91, PIXELS_PER_PASS = 3 };

typedef struct totals {
    int texels, written, lookups;
} totals;

/* Filters keep 8 bits of each weight, and round to as little as a half's 11 bits. */
static void check_taps(const gr_lookup_trace *lookup, const char *where)
{
    int weight = 0;
    for (int c = 0; c < 4; c++) {
        double sum = 0, largest = 0;
        for (const gr_tap *tap = lookup->taps; tap < lookup->taps + lookup->tap_count; tap++) {
            double value = lookup->compares ? tap->passed : (double)tap->value[c];
            sum += value * tap->weight / 256;
            largest = fmax(largest, fabs(value));
            weight += c == 0 ? tap->weight : 0;
        }
        CHECK_THAT(!(lookup->channels >> c & 1) ||
                       fabs(sum - (double)lookup->result[c]) <= largest / 128 + 1e-7,
                   "%s: the taps of %s add up to %g, not %g", where, lookup->binding->texture->label, sum,
                   (double)lookup->result[c]);
    }
    CHECK_EQ(weight, 256);
}

/* Each fragment starts from what the one before left, and the last leaves the pass's result. */
static void check_chain(const gr_pass_trace *trace, const char *where, totals *seen)
{
    gr_pixel_state pixel = trace->start[0];
    for (const gr_fragment_trace *f = trace->fragments; f; f = f->next) {
        for (const gr_step *step = f->steps; step; step = step->next)
            if (step->lookup) {
                check_taps(step->lookup, where);
                seen->lookups++;
            }
        if (f->sample != 0 || f->fate <= GR_FATE_DISCARDED)
            continue;
        CHECK_THAT(memcmp(&f->depth_before, &pixel.depth, sizeof(gr_texel)) == 0, "%s: depth", where);
        pixel.depth = f->depth_after;
        for (int i = 0; f->fate == GR_FATE_WRITTEN && i < GR_MAX_COLOR_TARGETS; i++) {
            CHECK_THAT(memcmp(&f->writes[i].before, &pixel.color[i], sizeof(gr_texel)) == 0, "%s: color",
                       where);
            pixel.color[i] = f->writes[i].after;
        }
        seen->written += f->fate == GR_FATE_WRITTEN;
    }
    CHECK_THAT(memcmp(&pixel, &trace->end[0], sizeof pixel) == 0, "%s: a write is not in the trace", where);
}

static void check_pass(gr_run *traced, gr_run *plain, const gr_target_list *targets, const gr_pass *pass,
                       int index, const char *name, uint64_t *seed, totals *seen)
{
    gr_error err;
    const gr_target *target = targets->at;
    while (!gr_pass_writes_target(pass, target))
        target++;
    gr_pass_trace *traces[PIXELS_PER_PASS];
    size_t places[PIXELS_PER_PASS];
    char where[PIXELS_PER_PASS][256];
    for (int i = 0; i < PIXELS_PER_PASS; i++) {
        gr_trace_desc desc = {(int)(test_random(seed) % (uint32_t)target->width), .shade_hidden = i == 0};
        desc.y = (int)(test_random(seed) % (uint32_t)target->height);
        places[i] = (size_t)desc.y * (size_t)target->width + (size_t)desc.x;
        snprintf(where[i], sizeof where[i], "%s, pass %s, (%d, %d)", name, pass->desc.label, desc.x, desc.y);
        CHECK_OK(traces[i] = gr_trace_pass(traced, index, &desc, &err), err);
        check_chain(traces[i], where[i], seen);
    }
    CHECK_OK(gr_run_passes(traced, index, 1, &err) && gr_run_passes(plain, index, 1, &err), err);
    for (; target < targets->at + targets->count; target++) {
        gr_image image;
        if (!gr_pass_writes_target(pass, target))
            continue;
        CHECK_OK(gr_run_read(plain, &image, target->view, target->sample, &err), err);
        for (int i = 0; i < PIXELS_PER_PASS; i++, seen->texels++) {
            gr_texel end = gr_traced_texel(traces[i], traces[i]->end, target);
            size_t bytes = (size_t)gr_format_describe(image.format)->bytes;
            CHECK_THAT(memcmp(&end, gr_texel_address(&image, places[i]), bytes) == 0, "%s: %s differs",
                       where[i], target->name);
        }
        gr_image_free(&image);
    }
    for (int i = 0; i < PIXELS_PER_PASS; i++)
        gr_pass_trace_destroy(traces[i]);
}

static void check_case(gr_cache *cache, gr_case chosen, uint64_t *seed, totals *seen)
{
    gr_error err;
    gr_target_list targets;
    chosen.settings.width = WIDTH;
    chosen.settings.height = HEIGHT;
    gr_frame *frame = gr_record(cache, &chosen.settings, NULL, &err);
    CHECK_OK(frame && gr_list_targets(&targets, frame, &err), err);
    gr_run *traced = gr_run_create(gr_cache_context(cache), frame, &err);
    gr_run *plain = gr_run_create(gr_cache_context(cache), frame, &err);
    CHECK_OK(traced && plain, err);
    for (int i = 0; i < frame->pass_count; i++)
        check_pass(traced, plain, &targets, frame->passes[i], i, chosen.name, seed, seen);
    gr_run_destroy(traced);
    gr_run_destroy(plain);
    free(targets.at);
    gr_frame_destroy(frame);
}

TEST(random_pixels_of_every_case_trace_to_the_stored_bits)
{
    gr_error err;
    gr_cache *cache = gr_cache_create(test_context(), NULL, NULL, &err);
    CHECK_OK(cache, err);
    uint64_t seed = 4;
    totals seen = {0};
    int cases = 0;
    for (const gr_technique *const *technique = gr_builtin_techniques(); *technique; technique++)
        for (int i = 0; i < gr_case_count(*technique); i++, cases++)
            check_case(cache, gr_case_at(*technique, i), &seed, &seen);
    CHECK(cases > 0 && seen.texels > 3 * cases && seen.written > 3 * cases && seen.lookups > 3 * cases);
    gr_cache_destroy(cache);
}
