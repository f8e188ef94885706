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

/* Each puts back what is left, and returns how many items that is. */
static int restore_large(gr_large *large, const gr_passed *passed, const uint32_t *items)
{
    int count = 0;
    for (int i = 0, total = passed->count; i < total; i += LANES) {
        vi vectors = load_i(items + i);
        count = append_vectors(large->vectors, count,
                               nonzero(vectors >> COVER_SHIFT) & first_lanes(total - i), vectors);
    }
    large->lane = passed->lane;
    large->left = passed->left;
    large->right = passed->right;
    large->has_depths = false;
    return large->count = count;
}

static int restore_queue(gr_queue *queue, const gr_passed *passed, const uint32_t *items)
{
    int count = 0;
    for (int i = 0, total = passed->count; i < total; i += LANES) {
        vi quads = select_i(first_lanes(total - i), load_i(items + i), splat_i(0));
        count = append_quads(queue, count, quads & ((1 << QUAD_COVER_SHIFT) - 1), quads >> QUAD_COVER_SHIFT);
    }
    return queue->count = count;
}

void gr_shade_visible(gr_tile *t)
{
    gr_waiting *w = &t->waiting;
    if (w->count > 1)
        remove_hidden(w);
    const gr_setup *loaded = NULL;
    for (const gr_passed *passed = w->passed; passed < w->passed + w->count; passed++) {
        const uint32_t *items = w->items + passed->first;
        if (!(passed->lane < 0 ? restore_queue(&t->queue, passed, items)
                               : restore_large(&t->large, passed, items)))
            continue;
        if (passed->draw != t->draw && t->fragments.quads)
            gr_shade_fragments(t);
        use_float_mode(t, FLOAT_TOWARD_ZERO);
        t->draw = passed->draw;
        if (passed->setup != loaded)
            t->setup = *(loaded = passed->setup);
        (passed->lane < 0 ? gr_interpolate_queue : gr_interpolate_large)(t);
    }
    if (t->fragments.quads)
        gr_shade_fragments(t);
    use_float_mode(t, FLOAT_TOWARD_ZERO);
    t->queue.count = w->setup_count = w->count = w->item_count = 0;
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
