/* A rerun leaves passes out, and parts of passes. It must give what running all of the frame gives. */
#include "golden/support/span.h"
#include "golden/tolerance/rerun.h"
#include "tests/check/fixture.h"
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 150, HEIGHT = 85, MOST_TARGETS = 64 };

static const gr_freedoms freedoms = {.position_pixels = 0.1F, .depth_steps = 9, .lookup_texels = 0.1F};

typedef struct subject_frame {
    oracle_frame *rendered;
    gr_target_list targets;
    gr_image stand_ins[MOST_TARGETS]; /* those that have texels */
} subject_frame;

/* Runs every pass from the start, and gives each target as its last pass left it. */
static void run_plainly(gr_image *images, const subject_frame *s, uint32_t trial)
{
    gr_error err;
    gr_run *run = s->rendered->run;
    gr_run_nudge(run, &freedoms, trial);
    gr_run_reset(run);
    for (int pass = 0; pass < s->rendered->frame->pass_count; pass++) {
        CHECK_OK(gr_run_passes(run, pass, 1, &err), err);
        for (int i = 0; i < s->targets.count; i++) {
            const gr_target *target = &s->targets.at[i];
            if (target->last_pass != pass)
                continue;
            CHECK_OK(gr_run_read(run, &images[i], target->view, target->sample, &err), err);
            if (s->stand_ins[i].texels)
                CHECK_OK(gr_run_write(run, target->view, target->sample, &s->stand_ins[i], &err), err);
        }
    }
}

static void check_rerun(gr_rerun *rerun, gr_run *run, const gr_target *target, gr_rect window,
                        const gr_image *expected)
{
    gr_error err;
    gr_image got;
    gr_rerun_want(rerun, target);
    gr_rerun_plan(rerun, window);
    int first = 0;
    while (gr_rerun_stage_end(rerun, first) <= target->last_pass)
        first = gr_rerun_stage_end(rerun, first);
    for (int pass = first; pass <= target->last_pass; pass++)
        CHECK_OK(gr_rerun_pass(rerun, pass, &err), err);
    CHECK_OK(gr_run_read(run, &got, target->view, target->sample, &err), err);
    for (int i = 0; i < gr_area_count(&got); i++) {
        gr_area area = gr_area_at(&got, i);
        CHECK_THAT(!gr_area_is_within(area, window) || gr_same_area(&got, expected, area),
                   "%s differs at (%d, %d)", target->name, area.x, area.y);
    }
    gr_image_free(&got);
}

/* One target in `every` gets a stand-in. */
static void check_frame(const gr_technique *technique, const char *settings, int every)
{
    gr_error err;
    subject_frame s = {oracle_render(technique, NULL, WIDTH, HEIGHT, settings)};
    CHECK_OK(gr_list_targets(&s.targets, s.rendered->frame, &err), err);
    CHECK(s.targets.count <= MOST_TARGETS);
    gr_run *run = gr_run_create(test_context(), s.rendered->frame, &err);
    gr_rerun *rerun = run ? gr_rerun_create(run, s.rendered->frame, &err) : NULL;
    CHECK_OK(rerun, err);
    gr_image others[MOST_TARGETS] = {0}, expected[MOST_TARGETS] = {0};
    run_plainly(others, &s, 100);
    for (int i = every - 1; i < s.targets.count; i += every) {
        s.stand_ins[i] = others[i];
        gr_rerun_stand_in(rerun, &s.targets.at[i], others[i].texels ? &others[i] : NULL);
    }
    for (uint32_t trial = 4; trial < 6; trial++) {
        run_plainly(expected, &s, trial);
        gr_run_nudge(run, &freedoms, trial);
        for (int i = s.targets.count - 1; i >= 0; i--) {
            if (expected[i].texels)
                check_rerun(rerun, run, &s.targets.at[i], (gr_rect){trial == 5, 48, 24, 72, 24},
                            &expected[i]);
            gr_image_free(&expected[i]);
        }
    }
    for (int i = 0; i < s.targets.count; i++)
        gr_image_free(&others[i]);
    gr_rerun_destroy(rerun);
    gr_run_destroy(run);
    free(s.targets.at);
    oracle_free(s.rendered);
}

TEST(a_rerun_gives_each_target_the_bits_of_the_whole_frame)
{
    const int strides[] = {1, 2, MOST_TARGETS + 1};
    for (int i = 0; i < 3; i++) {
        check_frame(&gr_technique_showcase, "map-size=128 occlusion-size=16", strides[i]);
        check_frame(&gr_technique_hdr_post, "", strides[i]);
        check_frame(&gr_technique_stencil_shadows, "", strides[i]);
    }
}
