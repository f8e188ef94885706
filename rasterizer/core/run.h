/* A run's insides. */
#ifndef GR_CORE_RUN_H
#define GR_CORE_RUN_H

#include "rasterizer/pipeline/schedule.h"

struct gr_run {
    gr_context *ctx;
    const gr_frame *frame;
    gr_storage *storage; /* by gr_texture.index */
    gr_pass_plan *plans; /* by pass */
    gr_scheduler *scheduler;
    void *mapping; /* all the surfaces */
    size_t mapping_bytes;
    bool changed; /* the targets no longer hold their initial contents */
};

#endif
