/* Hidden-surface removal. An opaque draw replaces all that a pixel's targets hold, and its tests do not
 * wait for its shader. So the fragments that pass are only listed, and when the tile's run of such draws
 * ends, just the last at each pixel is shaded. */
#include "rasterizer/pipeline/tile.h"

/* An item is a gr_covered_vector, or a queue's `where` with its cover from this bit. */
enum { QUAD_COVER_SHIFT = 24 };

/* Each takes away the pixels that are claimed, and claims the rest. */
static void claim_vectors(uint16_t claimed[TILE_VECTORS], gr_covered_vector *vectors, int count)
{
    _Pragma("GCC unroll 2") for (int i = 0; i < count; i++)
    {
        uint32_t vector = vectors[i], at = (vector & 0xffff) / LANES, taken = claimed[at];
        claimed[at] = (uint16_t)(taken | vector >> COVER_SHIFT);
        vectors[i] = vector & ~(taken << COVER_SHIFT);
    }
}

static void claim_quads(uint16_t claimed[TILE_VECTORS], uint32_t *quads, int count)
{
    for (int i = count - 1; i >= 0; i--) {
        uint32_t quad = quads[i], at = (quad & 0xffff) / LANES, first_lane = quad % LANES,
                 taken = claimed[at];
        claimed[at] = (uint16_t)(taken | quad >> QUAD_COVER_SHIFT << first_lane);
        quads[i] = quad & ~(taken >> first_lane << QUAD_COVER_SHIFT);
    }
}

static void remove_hidden(gr_waiting *w)
{
    uint16_t claimed[TILE_VECTORS] = {0};
    for (int i = w->count - 1; i >= 0; i--) {
        const gr_passed *passed = &w->passed[i];
        (passed->lane < 0 ? claim_quads : claim_vectors)(claimed, w->items + passed->first, passed->count);
    }
}

static void queue_quads(gr_queue *queue, const uint32_t *items, int total)
{
    int count = queue->count;
    for (int i = 0; i < total; i += LANES) {
        vi quads = select_i(first_lanes(total - i), load_i(items + i), splat_i(0));
        count = append_quads(queue, count, quads & ((1 << QUAD_COVER_SHIFT) - 1), quads >> QUAD_COVER_SHIFT);
    }
    queue->count = count;
}

static void queue_vectors(gr_queue *queue, const gr_covered_vector *vectors, int total, int lane)
{
    vi which = (vi)((vu)lane_index() / QUADS), within = (lane_index() & (QUADS - 1)) * 4;
    int count = queue->count;
    for (int i = 0; i < total; i += 4) {
        vi vector =
            select_i(lt_i(which, splat_i(total - i)), permute_i(load_i(vectors + i), which), splat_i(0));
        count = append_quads(queue, count, ((vector & 0xffff) + within) | lane << LANE_SHIFT,
                             vector >> (within + COVER_SHIFT) & 15);
    }
    queue->count = count;
}

/* Makes what is left of a large triangle the tile's own again. Vectors that have an empty quad go to the
 * queue instead, where they share their lanes with other triangles. */
static void restore_large(gr_tile *t, const gr_passed *passed, const gr_covered_vector *items)
{
    enum { EACH_QUAD = (0x1111 & ALL_LANE_BITS) << COVER_SHIFT, FEWEST_WORTH_TABLES = 16 };
    gr_large *large = &t->large;
    gr_covered_vector edges[TILE_VECTORS + LANES];
    int inner = 0, outer = 0;
    for (int i = 0, total = passed->count; i < total; i += LANES) {
        vi vectors = load_i(items + i), pairs = vectors | vectors >> 2;
        vi quads = select_i(first_lanes(total - i), (pairs | pairs >> 1) & EACH_QUAD, splat_i(0));
        vm filled = eq_i(quads, splat_i(EACH_QUAD));
        inner = append_vectors(large->vectors, inner, filled, vectors);
        outer = append_vectors(edges, outer, nonzero(quads) ^ filled, vectors);
    }
    if (outer)
        queue_vectors(&t->queue, edges, outer, passed->lane);
    if (inner < FEWEST_WORTH_TABLES)
        queue_vectors(&t->queue, large->vectors, inner, passed->lane);
    large->count = inner < FEWEST_WORTH_TABLES ? 0 : inner;
    large->lane = passed->lane;
    large->left = passed->left;
    large->right = passed->right;
    large->has_depths = false;
}

/* Makes the draw and setup of `passed` the tile's own. */
static void resume(gr_tile *t, const gr_passed *passed, const gr_setup **resumed)
{
    if (passed->draw != t->draw && t->fragments.quads)
        gr_shade_fragments(t);
    use_float_mode(t, FLOAT_TOWARD_ZERO);
    t->draw = passed->draw;
    if (passed->setup != *resumed)
        t->setup = *(*resumed = passed->setup);
}

/* No pixel is left twice, so the order no longer matters. */
void gr_shade_visible(gr_tile *t)
{
    gr_waiting *w = &t->waiting;
    if (w->count > 1)
        remove_hidden(w);
    const gr_setup *resumed = NULL;
    t->queue.count = 0;
    for (const gr_passed *passed = w->passed, *last = w->passed + w->count - 1; passed <= last; passed++) {
        const uint32_t *items = w->items + passed->first;
        if (passed->lane < 0) {
            queue_quads(&t->queue, items, passed->count);
        } else {
            restore_large(t, passed, items);
            if (t->large.count) {
                resume(t, passed, &resumed);
                gr_interpolate_large(t);
            }
        }
        if (t->queue.count && (passed == last || passed[1].setup != passed->setup ||
                               t->queue.count + QUADS * passed[1].count > 2 * TILE_QUADS)) {
            resume(t, passed, &resumed);
            gr_interpolate_queue(t);
            t->queue.count = 0;
        }
    }
    if (t->fragments.quads)
        gr_shade_fragments(t);
    use_float_mode(t, FLOAT_TOWARD_ZERO);
    w->setup_count = w->count = w->item_count = 0;
    w->has_setup = false;
}

/* Takes note of the items that have been put after the others. */
static void postpone(gr_tile *t, gr_passed passed)
{
    gr_waiting *w = &t->waiting;
    if (!w->has_setup) {
        w->setups[w->setup_count] = t->setup;
        w->setups[w->setup_count++].has_varyings = false;
        w->has_setup = true;
    }
    passed.draw = t->draw;
    passed.setup = &w->setups[w->setup_count - 1];
    passed.first = w->item_count;
    w->passed[w->count++] = passed;
    w->item_count += passed.count;
    /* Nothing can hide the last, so its draw and setup are the tile's again afterwards. */
    if (w->setup_count == MAX_WAITING_SETUPS || w->count == MAX_WAITING ||
        w->item_count > MAX_WAITING_ITEMS - QUEUE_SIZE)
        gr_shade_visible(t);
}

void gr_postpone_queue(gr_tile *t)
{
    const gr_queue *queue = &t->queue;
    uint32_t *items = t->waiting.items + t->waiting.item_count;
    for (int i = 0, count = queue->count; i < count; i += LANES)
        store_i(items + i, load_i(queue->where + i) | (vi)((vu)load_i(queue->cover + i) << QUAD_COVER_SHIFT));
    postpone(t, (gr_passed){.lane = -1, .count = queue->count});
}

void gr_postpone_large(gr_tile *t)
{
    const gr_large *large = &t->large;
    uint32_t *items = t->waiting.items + t->waiting.item_count;
    for (int i = 0, count = large->count; i < count; i += LANES)
        store_i(items + i, load_i(large->vectors + i));
    postpone(t, (gr_passed){
                    .lane = large->lane, .left = large->left, .right = large->right, .count = large->count});
}
