/* Worker threads. A frame is many short parallel loops, so a worker that runs out of work spins for
 * a moment before it sleeps. A loop waits only for workers that joined it, never for one to wake. */
#include "rasterizer/core/context.h"
#include "rasterizer/lanes/float_mode.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SPINS_BEFORE_SLEEP = 400, STACK_BYTES = 8 << 20 };

typedef struct worker {
    struct gr_pool *pool;
    pthread_t thread;
    int index;
} worker;

typedef struct gr_pool {
    gr_task *task;
    void *user;
    size_t count;
    atomic_size_t next;

    atomic_uint epoch; /* odd while a loop is open */
    atomic_int joined, sleepers;
    atomic_bool quit;
    pthread_mutex_t mutex;
    pthread_cond_t wake;

    int worker_count;
    worker workers[];
} gr_pool;

static void run_tasks(gr_pool *pool, int thread)
{
    for (size_t i; (i = atomic_fetch_add_explicit(&pool->next, 1, memory_order_relaxed)) < pool->count;)
        pool->task(pool->user, i, thread);
}

static unsigned await_change(gr_pool *pool, unsigned seen)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP && pool->epoch == seen; spin++)
        sched_yield();
    if (pool->epoch == seen) {
        pthread_mutex_lock(&pool->mutex);
        pool->sleepers++;
        while (pool->epoch == seen)
            pthread_cond_wait(&pool->wake, &pool->mutex);
        pool->sleepers--;
        pthread_mutex_unlock(&pool->mutex);
    }
    return pool->epoch;
}

static void *work(void *argument)
{
    worker *self = argument;
    gr_pool *pool = self->pool;
    set_float_mode(FLOAT_NEAREST);
    for (unsigned epoch = 0; epoch = await_change(pool, epoch), !pool->quit;) {
        if (epoch % 2 == 0)
            continue;
        pool->joined++;
        if (pool->epoch == epoch)
            run_tasks(pool, self->index);
        pool->joined--;
    }
    return NULL;
}

static void announce(gr_pool *pool)
{
    pool->epoch++;
    if (pool->sleepers > 0) {
        pthread_mutex_lock(&pool->mutex);
        pthread_cond_broadcast(&pool->wake);
        pthread_mutex_unlock(&pool->mutex);
    }
}

void gr_parallel(gr_context *ctx, size_t count, gr_task *task, void *user)
{
    gr_pool *pool = ctx->pool;
    bool shared = count > 1 && pool->worker_count > 0;
    uint32_t callers_mode = float_mode();
    set_float_mode(FLOAT_NEAREST);
    pool->task = task;
    pool->user = user;
    pool->count = count;
    pool->next = 0;
    if (shared)
        announce(pool);
    run_tasks(pool, 0);
    if (shared) {
        pool->epoch++;
        while (pool->joined > 0)
            sched_yield();
    }
    set_float_mode(callers_mode);
}

gr_pool *gr_pool_create(int threads, gr_error *err)
{
    gr_pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(worker));
    if (!pool) {
        gr_fail(err, GR_ERROR_MEMORY, "no memory for %d threads", threads);
        return NULL;
    }
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES); /* shaders keep whole batches on the stack */
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        worker *next = &pool->workers[pool->worker_count];
        *next = (worker){.pool = pool, .index = pool->worker_count + 1};
        if (pthread_create(&next->thread, &attributes, work, next) != 0)
            break;
    }
    pthread_attr_destroy(&attributes);
    if (pool->worker_count == threads - 1)
        return pool;
    gr_fail(err, GR_ERROR_MEMORY, "could start only %d of %d threads", pool->worker_count + 1, threads);
    gr_pool_destroy(pool);
    return NULL;
}

void gr_pool_destroy(gr_pool *pool)
{
    pool->quit = true;
    announce(pool);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}
