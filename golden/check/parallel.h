/* Sharing work on a capture among threads. */
#ifndef GR_GOLDEN_PARALLEL_H
#define GR_GOLDEN_PARALLEL_H

#include "rasterizer/api/run.h"

/* Like gr_parallel, but tasks keep the caller's floating-point mode, so a denormal is not taken for 0. */
void gr_parallel_with_denormals(gr_context *ctx, size_t count, gr_task *task, void *user);

#endif
