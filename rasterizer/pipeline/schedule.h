/* Spreads a pass over the threads. */
#ifndef GR_PIPELINE_SCHEDULE_H
#define GR_PIPELINE_SCHEDULE_H

#include "rasterizer/pipeline/plan.h"

typedef struct gr_scheduler gr_scheduler;

/* For passes of up to max_tiles tiles. NULL if memory ran out. */
gr_scheduler *gr_scheduler_create(gr_context *ctx, int max_tiles);
void gr_scheduler_destroy(gr_scheduler *scheduler);

/* Returns false if memory ran out. */
bool gr_execute_pass(gr_scheduler *scheduler, const gr_pass_plan *pass, int variant);

#endif
