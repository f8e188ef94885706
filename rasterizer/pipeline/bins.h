/* What the geometry stages leave for the tiles.
 *
 * A pass is cut into chunks of primitives. Any thread shades a chunk's vertices, clips, culls, and
 * sorts what remains into one bin per tile touched. A tile then visits its bins in chunk order, so
 * each pixel sees primitives in submission order whatever the threads did. */
#ifndef GR_PIPELINE_BINS_H
#define GR_PIPELINE_BINS_H

#include "rasterizer/lanes/isa.h"
#include "rasterizer/pipeline/plan.h"

enum { CHUNK_PRIMITIVES = 4096, CHUNK_VERTICES = 3 * CHUNK_PRIMITIVES };

/* Some primitives of one instance, or all those of several. */
typedef struct gr_chunk {
    const gr_draw_plan *draw;
    uint32_t first_primitive, primitives;
    uint32_t first_instance, instances;
} gr_chunk;

/* Gives the chunk that starts at `chunk` up to `size` primitives, and returns where the next one starts. */
gr_chunk gr_cut_chunk(gr_chunk *chunk, uint32_t size);

/* A vertex's record starts with these; x and y are snapped, in subpixels. */
enum { VERTEX_X, VERTEX_Y, VERTEX_Z, VERTEX_INVERSE_W, VERTEX_VARYINGS };

/* Lines and points repeat their first corner. */
typedef struct gr_primitive_ref {
    int32_t corner[3]; /* where each record starts among the chunk's vertices, in words */
    int32_t id;        /* the position in the chunk before clipping */
} gr_primitive_ref;

typedef struct gr_bin {
    const gr_chunk *chunk;
    const struct gr_worker *worker; /* whose lists the next two are offsets into */
    size_t vertices, first;
    int count, tile;
    const struct gr_bin *next; /* in the same tile */
} gr_bin;

/* A growing array. */
typedef struct gr_list {
    void *items;
    size_t count, capacity;
} gr_list;

/* Makes room for `extra` more items, without counting them. NULL if memory ran out. */
void *gr_list_reserve(gr_list *list, size_t extra, size_t item_bytes);

/* One thread's memory. */
typedef struct gr_worker {
    _Alignas(64) gr_list vertices; /* floats; these three grow until the tiles have drawn them */
    gr_list primitives;            /* gr_primitive_ref */
    gr_list bins;                  /* gr_bin */

    gr_list corners, clipped_corners, clipped_ids, placements; /* for the chunk at hand */
    struct gr_vertex_scratch *scratch;
    int32_t *tile_counts; /* all zero between chunks */
} gr_worker;

/* A worker starts zeroed. Returns false if memory ran out. */
bool gr_equip_worker(gr_worker *worker, int max_tiles);
void gr_release_worker(gr_worker *w);

enum { LANE_SLACK = 16, VERTEX_CACHE_SIZE = 8192 };

typedef struct gr_vertex_scratch {
    _Alignas(64) uint32_t vertex_id[CHUNK_VERTICES + LANE_SLACK];
    uint32_t instance_id[CHUNK_VERTICES + LANE_SLACK];
    float clip[4][CHUNK_VERTICES + LANE_SLACK];
    int32_t outcode[CHUNK_VERTICES + LANE_SLACK];
    uint16_t cache[VERTEX_CACHE_SIZE];
} gr_vertex_scratch;

typedef struct gr_tile_job {
    int tile;
    const gr_bin *bins;
    bool clear, resolve;
    int rows_above,
        rows_below; /* left to other jobs, if the pass has one sample and no depth; multiples of 4 */
} gr_tile_job;

/* The two halves of the pipeline, for one variant. */
typedef struct gr_stages {
    /* Returns false if memory ran out. */
    bool (*bin_chunk)(const gr_pass_plan *pass, const gr_chunk *chunk, gr_worker *worker, int variant);
    void (*draw_tile)(const gr_pass_plan *pass, const gr_tile_job *job, int variant);
} gr_stages;

extern const gr_stages GR_VARIANTS(, gr_stages);

#endif
