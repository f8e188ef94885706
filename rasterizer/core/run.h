/* A run's insides. */
#ifndef GR_CORE_RUN_H
#define GR_CORE_RUN_H

#include "rasterizer/nudge/trial.h"
#include "rasterizer/pipeline/schedule.h"

struct gr_run {
    gr_context *ctx;
    const gr_frame *frame;
    gr_storage *storage; /* by gr_texture.index */
    gr_pass_plan *plans; /* by pass */
    gr_scheduler *scheduler;
    void *mapping; /* all the surfaces */
    size_t mapping_bytes;
    gr_trial trial; /* what the plans point to while they are nudged */
    bool changed;   /* the targets no longer hold their initial contents */
};

#endif
