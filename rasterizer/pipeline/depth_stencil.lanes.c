/* The depth and stencil tests, and what they store. */
#include "rasterizer/pipeline/depth_format.h"
#include "rasterizer/pipeline/evaluate.h"

/* A draw's state, copied so that stores to the tile cannot be taken to change it. */
typedef struct tester {
    gr_format format;
    bool writes, stencil, from_shader;
    float min, max;
    gr_range_test depth, stencil_test[2];
    gr_stencil_state face[2];
    int sides; /* 1 if every lane has the first face */
} tester;

INLINE tester make_tester(const gr_tile *t)
{
    const gr_draw_plan *draw = t->draw;
    return (tester){
        .format = t->pass->depth.format,
        .writes = draw->state->depth.write,
        .stencil = draw->tests_stencil,
        .sides = 2,
        .min = draw->depth_min,
        .max = draw->depth_max,
        .depth = draw->depth_test,
        .stencil_test = {draw->stencil_test[0], draw->stencil_test[1]},
        .face = {draw->state->stencil_front, draw->state->stencil_back},
    };
}

INLINE vf clamp_depth(const tester *d, vf z)
{
    return min_f(max_f(z, splat_f(d->min)), splat_f(d->max));
}

INLINE vm passes(gr_range_test test, vi difference)
{
    return lt_i((vi)((vu)difference + (uint32_t)test.bias), splat_i(test.limit));
}

/* Every operation is clamp(((stencil & keep) ^ flip) + add), which needs no branch per vector. */
INLINE vi apply_stencil(const gr_stencil_state *face, gr_stencil_op op, vm lanes, vi word)
{
    static const struct {
        int32_t keep, flip, add, low, high;
    } formulas[] = {
        [GR_STENCIL_ZERO] = {0, 0, 0, 0, 255},          [GR_STENCIL_REPLACE] = {0, 0, 0, 0, 255},
        [GR_STENCIL_INCR_CLAMP] = {255, 0, 1, 0, 255},  [GR_STENCIL_DECR_CLAMP] = {255, 0, -1, 0, 255},
        [GR_STENCIL_INVERT] = {255, 255, 0, 0, 255},    [GR_STENCIL_INCR_WRAP] = {255, 0, 1, 0, 256},
        [GR_STENCIL_DECR_WRAP] = {255, 0, -1, -1, 255},
    };
    if (op == GR_STENCIL_KEEP)
        return word;
    int32_t add = op == GR_STENCIL_REPLACE ? face->reference : formulas[op].add;
    vi result = clamp_i(((word & formulas[op].keep) ^ formulas[op].flip) + add, splat_i(formulas[op].low),
                        splat_i(formulas[op].high));
    return select_i(lanes, word ^ ((word ^ result) & (255 & ~face->keep)), word);
}

/* Updates the stencil in the low byte of *word, and returns the lanes that pass both tests. */
INLINE vm test_stencil(const tester *d, vi *word, vm live, vm front, vm depth_passes)
{
    vm passed = live & depth_passes;
    UNROLL
    for (int side = 0; side < d->sides; side++) {
        const gr_stencil_state *face = &d->face[side];
        vm lanes = d->sides == 1 ? live : live & (side == 0 ? front : mask_not(front));
        if (face->compare == GR_COMPARE_OFF)
            continue;
        if (face->compare != GR_COMPARE_ALWAYS) {
            int read = 255 & ~face->ignore;
            vm failed =
                lanes & mask_not(passes(d->stencil_test[side], (face->reference & read) - (*word & read)));
            *word = apply_stencil(face, face->fail, failed, *word);
            lanes ^= failed;
            passed &= mask_not(failed);
        }
        *word = apply_stencil(face, face->depth_fail, lanes & mask_not(depth_passes), *word);
        *word = apply_stencil(face, face->pass, lanes & depth_passes, *word);
    }
    return passed;
}

/* One vector of fragments. */
typedef struct fragments {
    uint32_t *tile;
    const int32_t *quad;
    bool whole;
    vm live, front;
} fragments;

/* Tests and stores, and returns the lanes that passed. `order` is -1 or 1 if all are known to be nearer or
 * farther than what is stored, and otherwise 0. */
INLINE vm settle(const tester *d, fragments f, vi code, int order)
{
    bool writes = d->writes;
    vi word = load_quads(f.tile, f.quad, f.whole);
    vi difference = (d->from_shader ? code & INT32_MAX : code) - stored_code(d->format, word);
    vm passed = passes(d->depth, order ? splat_i(order) : difference);
    if (!d->stencil) {
        passed &= f.live;
    } else if (d->format == GR_FORMAT_D24S8) {
        passed = test_stencil(d, &word, f.live, f.front, passed);
    } else {
        vi stencil = load_quads(f.tile + PLANE_WORDS, f.quad, f.whole);
        passed = test_stencil(d, &stencil, f.live, f.front, passed);
        store_quads(f.tile + PLANE_WORDS, f.quad, f.whole, f.live, stencil);
    }
    if (writes)
        word =
            select_i(passed, d->format == GR_FORMAT_D24S8 ? (vi)((vu)code << 8) | (word & 255) : code, word);
    if (writes || (d->stencil && d->format == GR_FORMAT_D24S8))
        store_quads(f.tile, f.quad, f.whole, f.whole ? mask_full() : f.live, word);
    return passed;
}

/* For a vector that holds some pixel twice. */
static NOINLINE vm settle_in_turn(tester d, fragments f, vi code)
{
    vm live = f.live, passed = mask_none();
    for (int q = 0; q < QUADS; q++) {
        f.live = live & quad_mask(q);
        passed |= settle(&d, f, code, 0);
    }
    return passed;
}

INLINE vm test_vector(const tester *d, fragments f, vf z)
{
    vi code = depth_code(d->format, clamp_depth(d, z));
    if (d->from_shader && is_float(d->format) && d->min == 0) /* a shader's -0 is kept */
        code = select_i(eq_f(z, splat_f(0)), (vi)z & INT32_MIN, code);
    if (!(d->writes || d->stencil) || __builtin_expect(!quads_overlap(f.quad, f.whole, f.live), 1))
        return settle(d, f, code, 0);
    return settle_in_turn(*d, f, code);
}

void gr_test_fragments(gr_tile *t, vm *live, const vf *depth, int sample, int vectors)
{
    tester d = make_tester(t);
    d.from_shader = t->draw->shader->writes_depth;
    const gr_places *places = &t->fragments.places;
    for (int v = 0; v < vectors; v++) {
        fragments f = {t->depth[sample], places->quad + v * QUADS, places->whole[v], live[v],
                       nonzero((vi)t->fragments.front[v])};
        if (any(f.live))
            live[v] = test_vector(&d, f, depth[v]);
    }
}

/* One bit per pixel of four vectors, as a nibble per quad. */
INLINE vu to_nibbles(const vm masks[4])
{
    uint64_t bits = 0;
    UNROLL
    for (int i = 0; i < 4; i++)
        bits |= (uint64_t)mask_bits(masks[i]) << i * LANES;
    vi words =
        select_i(lt_i(lane_index(), splat_i(8)), splat_i((int32_t)bits), splat_i((int32_t)(bits >> 32)));
    return (vu)words >> (vu)((lane_index() & 7) * 4) & 15;
}

/* Tests one sample of a group of quads, and returns the cover that passed. */
INLINE vu test_group(const gr_tile *t, const tester *d, int first, const int32_t *quads, const vf z[4],
                     int sample)
{
    vi cover = load_i(t->queue.cover + first);
    vi front =
        d->stencil ? permute_i(t->setup.front, load_i(t->queue.where + first) >> LANE_SHIFT) : splat_i(0);
    vm passed[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        fragments f = {t->depth[sample], quads + i * QUADS, false, covered_pixels(cover, i, sample),
                       lt_i(per_pixel(front, i), splat_i(0))};
        passed[i] = test_vector(d, f, z[i]);
    }
    return to_nibbles(passed) << 4 * sample;
}

static void queue_depths(const gr_tile *t, vf *depths, int32_t *quads, int first, int count, int sample)
{
    int samples = t->pass->samples;
    const uint8_t *position = sample_position(samples, sample);
    gr_group_depth groups[BATCH_VECTORS / 4];
    for (int i = 0; i < count; i += LANES) {
        vi where = load_i(t->queue.where + first + i);
        store_i(quads + i, where & (TILE_PIXELS - 1));
        groups[i / LANES] = restart_group(&t->setup, load_group(t, where), samples);
    }
    for (int i = 0; i < count; i += LANES)
        evaluate_depth(depths + i / QUADS, &groups[i / LANES], position);
}

INLINE void test_queue(gr_tile *t, const tester *d)
{
    enum { STEP = BATCH_PIXELS / 4 };
    gr_queue *queue = &t->queue;
    bool shades = t->draw->shades;
    int kept = 0;
    for (int first = 0, total = queue->count; first < total; first += STEP) {
        int count = min_int(total - first, STEP);
        vu passed[STEP / LANES];
        UNROLL
        for (int i = 0; i < STEP / LANES; i++)
            passed[i] = splat_u(0);
        for (int sample = 0; sample < t->pass->samples; sample++) {
            vf depths[BATCH_VECTORS];
            int32_t quads[STEP + LANES];
            queue_depths(t, depths, quads, first, count, sample);
            for (int i = 0; i < count; i += LANES)
                passed[i / LANES] |= test_group(t, d, first + i, quads + i, depths + i / QUADS, sample);
        }
        for (int i = 0; shades && i < count; i += LANES)
            kept = append_quads(queue, kept, load_i(queue->where + first + i), (vi)passed[i / LANES]);
    }
    queue->count = kept;
}

/* The commonest states get copies of the loops with their branches folded. */
// NOLINTBEGIN(bugprone-branch-clone): each branch tells the compiler different constants
void gr_test_queue(gr_tile *t)
{
    if (!t->setup.has_depth)
        gr_set_up_depth(t);
    pad_queue(&t->queue);
    const tester d = make_tester(t);
    if (d.format == GR_FORMAT_D24S8 && d.writes && !d.stencil)
        test_queue(t, &d);
    else
        test_queue(t, &d);
}

/* Leaves in the list the lanes that pass. */
INLINE void test_vectors(gr_tile *t, const tester *d, gr_covered_vector *vectors, int count, int order)
{
    uint32_t *tile = t->depth[0];
    for (int first = 0; first < count; first += MAX_DEPTH_VECTORS) {
        int n = min_int(count - first, MAX_DEPTH_VECTORS);
        vf depths[MAX_DEPTH_VECTORS];
        if (!order)
            gr_large_depths(t, depths, vectors + first, n);
        for (int v = 0; v < n; v++) {
            gr_covered_vector vector = vectors[first + v];
            int32_t offset[QUADS] = {offset_of(vector)};
            fragments f = {tile, offset, true, lanes_of(vector)};
            vm passed = order ? settle(d, f, splat_i(0), order) : test_vector(d, f, depths[v]);
            vectors[first + v] = (uint32_t)offset[0] | mask_bits(passed) << COVER_SHIFT;
        }
    }
}

static NOINLINE void test_large(gr_tile *t, const tester *state, gr_covered_vector *vectors, int count,
                                int order)
{
    tester d = *state;
    d.sides = 1;
    d.from_shader = false;
    bool only_counts = d.face[0].compare == GR_COMPARE_ALWAYS, packed = d.format == GR_FORMAT_D24S8;
    if (packed && !d.stencil && d.writes && !order)
        test_vectors(t, &d, vectors, count, 0);
    else if (packed && !d.stencil && !d.writes && !order)
        test_vectors(t, &d, vectors, count, 0);
    else if (packed && d.stencil && !d.writes && only_counts && !order)
        test_vectors(t, &d, vectors, count, 0);
    else if (packed && d.stencil && !d.writes && only_counts)
        test_vectors(t, &d, vectors, count, order);
    else
        test_vectors(t, &d, vectors, count, order);
}
// NOLINTEND(bugprone-branch-clone)

INLINE vm in_blocks(vi vectors, uint64_t blocks)
{
    vi block = BLOCK_OF(vectors);
    vu word =
        (vu)select_i(lt_i(block, splat_i(32)), splat_i((int32_t)blocks), splat_i((int32_t)(blocks >> 32)));
    return nonzero((vi)(word >> (vu)(block & 31)) & 1);
}

/* Tests the triangle's vectors that lie in some blocks. */
static void test_blocks(gr_tile *t, const tester *d, uint64_t blocks, int order)
{
    gr_large *large = &t->large;
    gr_covered_vector chosen[TILE_VECTORS + LANES];
    int count = 0;
    for (int v = 0; v < large->count; v += LANES) {
        vi vectors = load_i(large->vectors + v);
        count = append_vectors(chosen, count, in_blocks(vectors, blocks) & first_lanes(large->count - v),
                               vectors);
    }
    test_large(t, d, chosen, count, order);
}

/* Keeps the vectors that lie in some blocks and have a lane left. */
static void keep_blocks(gr_large *large, uint64_t blocks)
{
    int count = 0;
    for (int v = 0, total = large->count; v < total; v += LANES) {
        vi vectors = load_i(large->vectors + v);
        vm keep = nonzero(vectors >> COVER_SHIFT) & first_lanes(total - v);
        count = append_vectors(large->vectors, count, ~blocks ? keep & in_blocks(vectors, blocks) : keep,
                               vectors);
    }
    large->count = count;
}

/* What becomes of fragments whose order is known. */
typedef enum outcome { PASS_UNSEEN, FAIL_UNSEEN, NEEDS_STENCIL } outcome;

static outcome outcome_of(const tester *d, int order)
{
    const gr_stencil_state *face = &d->face[0];
    bool depth_passes = any(passes(d->depth, splat_i(order)));
    bool acts = depth_passes ? face->pass : face->depth_fail;
    if (face->compare && (acts || (face->compare != GR_COMPARE_ALWAYS && (depth_passes || face->fail))))
        return NEEDS_STENCIL;
    return depth_passes ? PASS_UNSEEN : FAIL_UNSEEN;
}

void gr_cover_and_test_large(gr_tile *t, int lane)
{
    tester d = make_tester(t);
    int side = t->setup.front[lane] ? 0 : 1;
    d.face[0] = side ? t->draw->state->stencil_back : t->draw->state->stencil_front;
    d.stencil_test[0] = t->draw->stencil_test[side];
    gr_depth_order order = {.touched = UINT64_MAX};
    if (!t->draw->tests_depth)
        order.farther = UINT64_MAX;
    else if (!d.writes)
        order = gr_order_depths(t, lane);

    /* The blocks where the triangle has an effect, and those of them where that is open. */
    bool shades = t->draw->shades;
    uint64_t wanted = order.touched, open = order.touched & ~(order.nearer | order.farther), known[2];
    for (int i = 0; i < 2; i++) {
        outcome o = outcome_of(&d, 2 * i - 1);
        uint64_t blocks = i ? order.farther : order.nearer;
        known[i] = o == NEEDS_STENCIL ? blocks & order.touched : 0;
        wanted &= o == FAIL_UNSEEN || (o == PASS_UNSEEN && !shades) ? ~blocks : UINT64_MAX;
    }
    gr_large *large = &t->large;
    large->count = 0;
    if (!wanted)
        return;
    gr_cover_large(t, lane);
    if (wanted != order.touched)
        keep_blocks(large, wanted);
    if (!large->count || !(open | known[0] | known[1]))
        return;
    if (!shades && open != wanted && (known[0] | known[1])) {
        for (int i = 0; i < 3; i++)
            if (i < 2 ? known[i] : open)
                test_blocks(t, &d, i < 2 ? known[i] : open, i < 2 ? 2 * i - 1 : 0);
        return;
    }
    test_large(t, &d, large->vectors, large->count, wanted == known[0] ? -1 : wanted == known[1] ? 1 : 0);
    if (shades)
        keep_blocks(large, UINT64_MAX);
}

static void fill_bits(uint32_t *plane, vi value, int32_t bits)
{
    vi *words = (vi *)plane;
    if (bits == -1)
        fill_words(plane, (uint32_t)value[0], TILE_PIXELS);
    else
        for (int i = 0; i < TILE_PIXELS / LANES && bits; i++)
            words[i] = (words[i] & ~bits) | (value & bits);
}

void gr_clear_depth(const gr_tile *t)
{
    const gr_depth_target *clear = &t->pass->desc->depth;
    gr_format format = t->pass->depth.format;
    vi code = depth_code(format, saturate_f(splat_f(clear->depth))), stencil = splat_i(clear->stencil);
    int32_t depth_bits = -(int32_t)clear->clear_depth, stencil_bits = -(int32_t)clear->clear_stencil;
    for (int sample = 0; sample < t->pass->samples; sample++) {
        if (format == GR_FORMAT_D24S8)
            fill_bits(t->depth[sample], (vi)((vu)code << 8) | stencil,
                      (depth_bits & ~255) | (stencil_bits & 255));
        else
            fill_bits(t->depth[sample], code, depth_bits);
        if (format == GR_FORMAT_D32F_S8)
            fill_bits(t->depth[sample] + PLANE_WORDS, stencil, stencil_bits);
    }
}
