/* A context's insides: its threads, and what each keeps between passes. */
#ifndef GR_CORE_CONTEXT_H
#define GR_CORE_CONTEXT_H

#include "rasterizer/api/run.h"

struct gr_context {
    gr_isa isa;
    int threads;
    struct gr_pool *pool;
};

/* Starts threads - 1 workers; the caller of gr_parallel is thread 0. */
struct gr_pool *gr_pool_create(int threads, gr_error *err);
void gr_pool_destroy(struct gr_pool *pool);

#endif
