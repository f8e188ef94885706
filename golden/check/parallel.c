#include "golden/check/parallel.h"
#include "rasterizer/lanes/float_mode.h"

typedef struct moded_task {
    gr_task *task;
    void *user;
    uint32_t mode;
} moded_task;

static void run_in_mode(void *user, size_t index, int thread)
{
    const moded_task *job = user;
    uint32_t own_mode = float_mode();
    set_float_mode(job->mode);
    job->task(job->user, index, thread);
    set_float_mode(own_mode);
}

void gr_parallel_with_denormals(gr_context *ctx, size_t count, gr_task *task, void *user)
{
    gr_parallel(ctx, count, run_in_mode, &(moded_task){task, user, float_mode()});
}
