#include "golden/tolerance/tolerance.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_TRIALS = 16, MOST_TRIALS = 128 };

/* docs/check.md derives each from its specification. */
static const gr_freedoms profiles[] = {
    [GR_PROFILE_D3D11] = {.position_pixels = 1.0F / 256,
                          .depth_steps = 2,
                          .lookup_texels = 1.0F / 256,
                          .lod_below = 1.0F / 256,
                          .lod_above = 1.0F / 256,
                          .filter_codes = 1,
                          .srgb_decode_codes = 0.5F,
                          .conversion_codes = 0.2F,
                          .blend_codes = 0.9F},
    [GR_PROFILE_VULKAN] = {.position_pixels = 1.0F / 16,
                           .depth_steps = 4,
                           .slope_bias_share = 0.4143F,
                           .lookup_texels = 1.5F / 256,
                           .lod_below = 1.0F / 64,
                           .lod_above = 1,
                           .filter_codes = 1.5F,
                           .srgb_decode_codes = 0.5F,
                           .conversion_codes = 0.49F,
                           .blend_codes = 1.4F},
};

struct gr_tolerance {
    gr_context *ctx;
    gr_run *run;
    gr_profile profile;
    int trials, passes;
    int count;
    gr_subject *subjects;
    gr_range *ranges;
};

/* The first rendering is the reference. */
static bool take_target(gr_tolerance *tolerance, int subject, gr_error *err)
{
    const gr_subject *of = &tolerance->subjects[subject];
    gr_range *range = &tolerance->ranges[subject];
    gr_image image;
    if (!gr_read_target(&image, &gr_rasterizer_backend, tolerance->run, of->target, err))
        return false;
    if (range->target) {
        gr_range_include(range, tolerance->ctx, &image);
        gr_image_free(&image);
    } else if (!gr_range_create(range, tolerance->ctx, of->target, image,
                                tolerance->profile == GR_PROFILE_EXACT, err)) {
        return false;
    }
    bool is_read_later = of->target->last_pass >= 0 && of->target->last_pass + 1 < tolerance->passes;
    return !of->stand_in || !is_read_later ||
           gr_run_write(tolerance->run, of->target->view, of->target->sample, of->stand_in, err);
}

/* Bakes are finished before the first pass, and are the same in every trial. */
static bool render(gr_tolerance *tolerance, bool with_bakes, gr_error *err)
{
    gr_run_reset(tolerance->run);
    for (int pass = with_bakes ? -1 : 0; pass < tolerance->passes; pass++) {
        if (pass >= 0 && !gr_run_passes(tolerance->run, pass, 1, err))
            return false;
        for (int i = 0; i < tolerance->count; i++)
            if (tolerance->subjects[i].target->last_pass == pass && !take_target(tolerance, i, err))
                return false;
    }
    return true;
}

bool gr_tolerance_can_refine(const gr_tolerance *tolerance)
{
    return tolerance->profile != GR_PROFILE_EXACT && tolerance->trials < MOST_TRIALS;
}

bool gr_tolerance_refine(gr_tolerance *tolerance, gr_error *err)
{
    int end = tolerance->trials ? tolerance->trials + tolerance->trials / 16 * 8 : FIRST_TRIALS;
    for (; gr_tolerance_can_refine(tolerance) && tolerance->trials < end; tolerance->trials++) {
        gr_run_nudge(tolerance->run, &profiles[tolerance->profile], (uint32_t)tolerance->trials);
        if (!render(tolerance, false, err))
            return false;
    }
    return true;
}

static bool start(gr_tolerance *tolerance, const gr_frame *frame, const gr_subject *subjects, gr_error *err)
{
    tolerance->subjects = calloc((size_t)tolerance->count + 1, sizeof *subjects);
    tolerance->ranges = calloc((size_t)tolerance->count + 1, sizeof *tolerance->ranges);
    if (!tolerance->subjects || !tolerance->ranges)
        return gr_fail(err, GR_ERROR_MEMORY, "no memory for the tolerance");
    for (int i = 0; i < tolerance->count; i++) {
        tolerance->subjects[i] = subjects[i];
        if (subjects[i].target->last_pass >= tolerance->passes)
            tolerance->passes = subjects[i].target->last_pass + 1;
    }
    tolerance->run = gr_run_create(tolerance->ctx, frame, err);
    return tolerance->run && render(tolerance, true, err) && gr_tolerance_refine(tolerance, err);
}

gr_tolerance *gr_tolerance_create(gr_context *ctx, const gr_frame *frame, const gr_subject *subjects,
                                  int count, gr_profile profile, gr_error *err)
{
    gr_tolerance *tolerance = malloc(sizeof *tolerance);
    if (!tolerance) {
        gr_fail(err, GR_ERROR_MEMORY, "no memory for the tolerance");
        return NULL;
    }
    *tolerance = (gr_tolerance){.ctx = ctx, .profile = profile, .count = count};
    if (start(tolerance, frame, subjects, err))
        return tolerance;
    gr_tolerance_destroy(tolerance);
    return NULL;
}

void gr_tolerance_destroy(gr_tolerance *tolerance)
{
    if (!tolerance)
        return;
    gr_run_destroy(tolerance->run);
    for (int i = 0; tolerance->ranges && i < tolerance->count; i++)
        gr_range_free(&tolerance->ranges[i]);
    free(tolerance->ranges);
    free(tolerance->subjects);
    free(tolerance);
}

const gr_range *gr_tolerance_range(const gr_tolerance *tolerance, int subject)
{
    return &tolerance->ranges[subject];
}

int gr_tolerance_renderings(const gr_tolerance *tolerance)
{
    return tolerance->trials + 1;
}
