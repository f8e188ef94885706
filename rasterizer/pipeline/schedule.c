/* A pass runs as waves: bin chunks until they fill a budget, then draw the tiles that they touch.
 * The budget bounds memory for any number of primitives, and keeps the bins in cache. */
#include "rasterizer/pipeline/schedule.h"
#include "rasterizer/pipeline/bins.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    WAVE_CHUNKS = 4096,
    WAVE_BYTES = 6 << 20,
    WAVE_BYTES_PER_THREAD = 1 << 20,
    CHUNK_PLACEMENTS = 1 << 21, /* at most, if every primitive covers every tile */
    SMALLEST_CHUNK = 256,
};

typedef struct tile_state {
    const gr_bin *bins;
    bool cleared;
} tile_state;

typedef struct binned_chunk {
    int thread;
    size_t first_bin, end_bin;
} binned_chunk;

struct gr_scheduler {
    gr_context *ctx;
    int threads, max_tiles;
    gr_worker *workers;
    tile_state *tiles;
    gr_tile_job *jobs;

    const gr_pass_plan *pass;
    const gr_stages *stages;
    int variant;

    gr_chunk chunks[WAVE_CHUNKS + 1]; /* the last is where the next wave would start */
    binned_chunk binned[WAVE_CHUNKS];
    size_t chunk_count;
    atomic_size_t next_chunk, wave_bytes;
    atomic_bool out_of_memory;
};

void *gr_list_reserve(gr_list *list, size_t extra, size_t item_bytes)
{
    if (!list->items || list->count + extra > list->capacity) {
        size_t capacity = (list->count + extra) * 2 + 1024;
        void *items = realloc(list->items, capacity * item_bytes);
        if (!items)
            return NULL;
        list->items = items;
        list->capacity = capacity;
    }
    return (char *)list->items + list->count * item_bytes;
}

gr_scheduler *gr_scheduler_create(gr_context *ctx, int max_tiles)
{
    gr_scheduler *s = calloc(1, sizeof *s);
    if (!s)
        return NULL;
    s->ctx = ctx;
    s->max_tiles = max_tiles;
    size_t worker_bytes = (size_t)gr_context_threads(ctx) * sizeof *s->workers;
    s->workers = aligned_alloc(_Alignof(gr_worker), worker_bytes);
    s->tiles = calloc((size_t)max_tiles + 1, sizeof *s->tiles);
    s->jobs = calloc((size_t)max_tiles + 1, sizeof *s->jobs);
    if (!s->workers || !s->tiles || !s->jobs) {
        gr_scheduler_destroy(s);
        return NULL;
    }
    memset(s->workers, 0, worker_bytes);
    s->threads = gr_context_threads(ctx);
    return s;
}

void gr_release_worker(gr_worker *w)
{
    gr_list *lists[] = {&w->vertices,        &w->primitives,  &w->bins,      &w->corners,
                        &w->clipped_corners, &w->clipped_ids, &w->placements};
    for (size_t k = 0; k < sizeof lists / sizeof(gr_list *); k++)
        free(lists[k]->items);
    free(w->scratch);
    free(w->tile_counts);
}

void gr_scheduler_destroy(gr_scheduler *scheduler)
{
    if (!scheduler)
        return;
    for (int i = 0; i < scheduler->threads; i++)
        gr_release_worker(&scheduler->workers[i]);
    free(scheduler->workers);
    free(scheduler->tiles);
    free(scheduler->jobs);
    free(scheduler);
}

static uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Large chunks shade fewer vertices twice; small ones give every thread work. */
static uint32_t chunk_size(const gr_scheduler *s)
{
    uint64_t total = 0;
    for (int i = 0; i < s->pass->draw_count; i++)
        total += (uint64_t)s->pass->draws[i].primitives * s->pass->draws[i].draw->desc.instance_count;
    uint64_t share = total / (uint64_t)(4 * s->threads);
    uint32_t size = share > CHUNK_PRIMITIVES ? CHUNK_PRIMITIVES
                    : share < SMALLEST_CHUNK ? SMALLEST_CHUNK
                                             : (uint32_t)share;
    return min_u32(size, CHUNK_PLACEMENTS / (uint32_t)(s->pass->tiles_x * s->pass->tiles_y));
}

gr_chunk gr_cut_chunk(gr_chunk *chunk, uint32_t size)
{
    const gr_draw_plan *draw = chunk->draw;
    uint32_t instances = draw->draw->desc.instance_count;
    chunk->primitives = min_u32(size, draw->primitives - chunk->first_primitive);
    chunk->instances =
        draw->primitives > size ? 1 : min_u32(size / draw->primitives, instances - chunk->first_instance);
    uint32_t end_primitive = chunk->first_primitive + chunk->primitives;
    uint32_t end_instance = chunk->first_instance + chunk->instances;
    if (end_primitive < draw->primitives)
        return (gr_chunk){
            .draw = draw, .first_primitive = end_primitive, .first_instance = chunk->first_instance};
    if (end_instance < instances)
        return (gr_chunk){.draw = draw, .first_instance = end_instance};
    return (gr_chunk){.draw = draw + 1};
}

static size_t bytes_held(const gr_worker *w)
{
    return w->vertices.count * sizeof(float) + w->primitives.count * sizeof(gr_primitive_ref) +
           w->bins.count * sizeof(gr_bin);
}

bool gr_equip_worker(gr_worker *worker, int max_tiles)
{
    if (!worker->scratch && (worker->scratch = aligned_alloc(64, sizeof *worker->scratch)))
        memset(worker->scratch->cache, 0, sizeof worker->scratch->cache);
    if (!worker->tile_counts)
        worker->tile_counts = calloc((size_t)max_tiles, sizeof *worker->tile_counts);
    return worker->scratch && worker->tile_counts;
}

/* The budget is checked before a chunk is claimed, so the chunks that get binned are a prefix. */
static void bin_chunks(void *user, size_t task, int thread)
{
    (void)task;
    gr_scheduler *s = user;
    gr_worker *worker = &s->workers[thread];
    size_t budget = WAVE_BYTES + (size_t)s->threads * WAVE_BYTES_PER_THREAD;
    for (size_t i; s->wave_bytes < budget && (i = s->next_chunk++) < s->chunk_count;) {
        size_t held = bytes_held(worker), first_bin = worker->bins.count;
        if (!gr_equip_worker(worker, s->max_tiles) ||
            !s->stages->bin_chunk(s->pass, &s->chunks[i], worker, s->variant)) {
            s->out_of_memory = true;
            free(worker->tile_counts); /* they may not be zero */
            worker->tile_counts = NULL;
            return;
        }
        s->binned[i] = (binned_chunk){thread, first_bin, worker->bins.count};
        s->wave_bytes += bytes_held(worker) - held;
    }
}

/* Bins from `start` and returns how many chunks that took. */
static size_t bin_wave(gr_scheduler *s, gr_chunk start, uint32_t size)
{
    const gr_draw_plan *end = s->pass->draws + s->pass->draw_count;
    s->chunks[0] = start;
    for (s->chunk_count = 0; s->chunk_count < WAVE_CHUNKS && s->chunks[s->chunk_count].draw < end;
         s->chunk_count++)
        s->chunks[s->chunk_count + 1] = gr_cut_chunk(&s->chunks[s->chunk_count], size);
    for (int i = 0; i < s->threads; i++)
        s->workers[i].vertices.count = s->workers[i].primitives.count = s->workers[i].bins.count = 0;
    s->next_chunk = s->wave_bytes = 0;
    gr_parallel(s->ctx, s->chunk_count < (size_t)s->threads ? s->chunk_count : (size_t)s->threads, bin_chunks,
                s);
    return s->next_chunk < s->chunk_count ? s->next_chunk : s->chunk_count;
}

static void draw_tile(void *user, size_t job, int thread)
{
    (void)thread;
    const gr_scheduler *s = user;
    s->stages->draw_tile(s->pass, &s->jobs[job], s->variant);
}

/* A tile is cleared when it is first drawn, while it is in cache, or else by the last wave. */
static void draw_wave(gr_scheduler *s, size_t chunks, bool last)
{
    while (chunks-- > 0) {
        const binned_chunk *chunk = &s->binned[chunks];
        gr_bin *bins = s->workers[chunk->thread].bins.items;
        for (size_t i = chunk->first_bin; i < chunk->end_bin; i++) {
            bins[i].next = s->tiles[bins[i].tile].bins;
            s->tiles[bins[i].tile].bins = &bins[i];
        }
    }
    size_t jobs = 0;
    for (int i = 0; i < s->pass->tiles_x * s->pass->tiles_y; i++) {
        tile_state *tile = &s->tiles[i];
        if (!tile->bins && !last)
            continue;
        s->jobs[jobs++] =
            (gr_tile_job){.tile = i, .bins = tile->bins, .clear = !tile->cleared, .resolve = last};
        *tile = (tile_state){.cleared = true};
    }
    gr_parallel(s->ctx, jobs, draw_tile, s);
}

bool gr_execute_pass(gr_scheduler *scheduler, const gr_pass_plan *pass, int variant)
{
    static const gr_stages *const stages[GR_VARIANT_COUNT] = {GR_VARIANTS(&, gr_stages)};
    scheduler->pass = pass;
    scheduler->stages = stages[variant];
    scheduler->variant = variant;
    scheduler->out_of_memory = false;
    memset(scheduler->tiles, 0, (size_t)(pass->tiles_x * pass->tiles_y) * sizeof *scheduler->tiles);
    uint32_t size = chunk_size(scheduler);
    gr_chunk next = {.draw = pass->draws};
    for (bool last = false; !last;) {
        size_t chunks = bin_wave(scheduler, next, size);
        if (scheduler->out_of_memory)
            return false;
        next = scheduler->chunks[chunks];
        last = next.draw == pass->draws + pass->draw_count;
        draw_wave(scheduler, chunks, last);
    }
    return true;
}
