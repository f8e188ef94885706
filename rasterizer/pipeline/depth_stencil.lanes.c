/* The depth and stencil tests, and what they store. */
#include "rasterizer/pipeline/evaluate.h"

/* A draw's state, copied so that stores to the tile cannot be taken to change it. */
typedef struct tester {
    gr_format format;
    bool writes, stencil, from_shader;
    float min, max;
    gr_range_test depth, stencil_test[2];
    gr_stencil_state face[2];
} tester;

INLINE tester make_tester(const gr_tile *t)
{
    const gr_draw_plan *draw = t->draw;
    return (tester){
        .format = t->pass->depth.format,
        .writes = draw->state->depth.write,
        .stencil = draw->tests_stencil,
        .min = draw->depth_min,
        .max = draw->depth_max,
        .depth = draw->depth_test,
        .stencil_test = {draw->stencil_test[0], draw->stencil_test[1]},
        .face = {draw->state->stencil_front, draw->state->stencil_back},
    };
}

INLINE bool is_float(gr_format format)
{
    return format == GR_FORMAT_D32F || format == GR_FORMAT_D32F_S8;
}

/* z, from 0 to 1, as the format holds it. The UNORM formats do not round to nearest. */
INLINE vi depth_code(gr_format format, vf z)
{
    if (is_float(format))
        return (vi)z;
    if (format == GR_FORMAT_D16) {
        vi u = to_int(z * 0x1p20F);
        return (u - (u >> 16) + 7) >> 4;
    }
    vi u = to_int(z * 0x1p28F);
    return (u + 8 - select_i(lt_i(splat_i(0xffffff), u), (u + 0xffffff) >> 24, splat_i(0))) >> 4;
}

INLINE vi stored_code(gr_format format, vi word)
{
    return format == GR_FORMAT_D24S8 ? (vi)((vu)word >> 8) : word & INT32_MAX;
}

INLINE vf clamp_depth(const tester *d, vf z)
{
    return min_f(max_f(z, splat_f(d->min)), splat_f(d->max));
}

INLINE vm passes(gr_range_test test, vi difference)
{
    return lt_i((vi)((vu)difference + (uint32_t)test.bias), splat_i(test.limit));
}

/* The low byte of the result is what an operation makes of the low byte of a word. */
INLINE vi stencil_result(gr_stencil_op op, vi word, int reference)
{
    switch (op) {
    case GR_STENCIL_ZERO:
        return splat_i(0);
    case GR_STENCIL_REPLACE:
        return splat_i(reference);
    case GR_STENCIL_INCR_CLAMP:
        return min_i((word & 255) + 1, splat_i(255));
    case GR_STENCIL_DECR_CLAMP:
        return max_i((word & 255) - 1, splat_i(0));
    case GR_STENCIL_INVERT:
        return ~word;
    default:
        return (vi)((vu)word + (op == GR_STENCIL_INCR_WRAP ? 1U : 255U));
    }
}

INLINE vi apply_stencil(const gr_stencil_state *face, gr_stencil_op op, vm lanes, vi word)
{
    if (op == GR_STENCIL_KEEP)
        return word;
    return select_i(lanes, word ^ ((word ^ stencil_result(op, word, face->reference)) & (255 & ~face->keep)),
                    word);
}

/* Updates the stencil in the low byte of *word, and returns the lanes that pass both tests. */
INLINE vm test_stencil(const tester *d, vi *word, vm live, vm front, vm depth_passes)
{
    vm passed = live & depth_passes;
    UNROLL
    for (int side = 0; side < 2; side++) {
        const gr_stencil_state *face = &d->face[side];
        vm lanes = live & (side == 0 ? front : mask_not(front));
        if (face->compare == GR_COMPARE_OFF || !any(lanes))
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

/* One vector of fragments, of which no two live ones are the same pixel. */
typedef struct fragments {
    uint32_t *tile;
    const int32_t *quad;
    bool whole;
    vm live, front;
} fragments;

/* Tests and stores, given the stored words and the sign of `incoming - stored`. */
INLINE vm settle(const tester *d, fragments f, vi word, vi difference, vi code, bool writes)
{
    vm passed = passes(d->depth, difference);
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

INLINE vm test_vector(const tester *d, fragments f, vf z)
{
    vi code = depth_code(d->format, clamp_depth(d, z)), stored = code;
    if (d->from_shader && is_float(d->format) && d->min == 0) /* a shader's -0 is kept */
        stored = select_i(eq_f(z, splat_f(0)), (vi)z & INT32_MIN, code);
    int turns = (d->writes || d->stencil) && quads_overlap(f.quad, f.whole, f.live) ? QUADS : 1;
    vm live = f.live, passed = mask_none();
    for (int q = 0; q < turns; q++) {
        f.live = turns > 1 ? live & quad_mask(q) : live;
        vi word = load_quads(f.tile, f.quad, f.whole);
        passed |= settle(d, f, word, code - stored_code(d->format, word), stored, d->writes);
    }
    return passed;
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

/* A test that stores no depth needs only the sign of `incoming - stored`, which plain floats give unless
 * the two are close. With terms that add up to under 4, they err by less than this, rounding included. */
INLINE float estimate_error(gr_format format)
{
    return format == GR_FORMAT_D16 ? 0x1p-14F : 0x1p-18F;
}

/* Fills in the differences and returns true if all their signs are certain. */
INLINE bool estimate(vf differences[4], const tester *d, const gr_setup *setup, gr_group g,
                     const fragments f[4])
{
    vf a = permute_f(setup->depth.a, g.lane), b = permute_f(setup->depth.b, g.lane),
       c = permute_f(setup->depth.c, g.lane);
    vf along_x = a * (to_float(g.x - permute_i(setup->basis.origin_x, g.lane)) + 0.5F);
    vf along_y = b * (to_float(g.y - permute_i(setup->basis.origin_y, g.lane)) + 0.5F);
    vm doubtful =
        mask_not(lt_f(abs_f(c) + abs_f(along_x) + abs_f(along_y) + abs_f(a) + abs_f(b), splat_f(4)));
    vf first = c + along_x + along_y, z[4] = {first, first + a, first + b, first + a + b};
    to_pixel_order(z);
    UNROLL
    for (int i = 0; i < 4; i++) {
        vi code = stored_code(d->format, load_quads(f[i].tile, f[i].quad, f[i].whole));
        vf stored = is_float(d->format) ? (vf)code
                                        : to_float(code) * (d->format == GR_FORMAT_D16 ? 0x1p-16F : 0x1p-24F);
        differences[i] = clamp_depth(d, z[i]) - stored;
        doubtful |= f[i].live & mask_not(lt_f(splat_f(estimate_error(d->format)), abs_f(differences[i])));
    }
    return !any(doubtful);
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
INLINE vu test_group(const gr_tile *t, const tester *d, vi where, vi cover, bool whole, int samples,
                     int sample)
{
    int32_t quad[2 * LANES];
    store_i(quad, where & (TILE_PIXELS - 1));
    vi front = d->stencil ? permute_i(t->setup.front, where >> LANE_SHIFT) : splat_i(0);
    fragments f[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        f[i] = (fragments){t->depth[sample], quad + i * QUADS, whole, covered_pixels(cover, i, sample),
                           d->stencil ? lt_i(per_pixel(front, i), splat_i(0)) : mask_none()};
    gr_group g = load_group(t, where);
    vm passed[4];
    vf z[4];
    if (whole && samples == 1 && !d->writes && t->draw->state->depth.compare != GR_COMPARE_EQUAL &&
        estimate(z, d, &t->setup, g, f)) {
        UNROLL
        for (int i = 0; i < 4; i++)
            passed[i] = settle(d, f[i], load_quads(f[i].tile, f[i].quad, true), (vi)z[i], splat_i(0), false);
    } else {
        evaluate_depth(z, &t->setup, g, samples, sample_position(samples, sample));
        UNROLL
        for (int i = 0; i < 4; i++)
            passed[i] = test_vector(d, f[i], z[i]);
    }
    return to_nibbles(passed) << 4 * sample;
}

INLINE void test_queue(gr_tile *t, const tester *d, bool whole, int samples)
{
    gr_queue *queue = &t->queue;
    bool shaded = t->draw->color_targets != 0;
    int kept = 0;
    for (int first = 0, total = queue->count; first < total; first += LANES) {
        vi where = load_i(queue->where + first), cover = load_i(queue->cover + first);
        vu passed = {0};
        for (int sample = 0; sample < samples; sample++)
            passed |= test_group(t, d, where, cover, whole, samples, sample);
        if (shaded)
            kept = append_quads(queue, kept, whole, where, (vi)passed);
    }
    queue->count = kept;
}

/* The commonest states get a copy of the loop with their branches folded. */
void gr_test_queue(gr_tile *t)
{
    if (!t->setup.has_depth)
        gr_set_up_depth(t);
    pad_queue(&t->queue);
    tester d = make_tester(t);
    bool whole = t->queue.whole;
    // NOLINTBEGIN(bugprone-branch-clone): each branch tells the compiler different constants
    if (t->pass->samples > 1 || d.format != GR_FORMAT_D24S8)
        test_queue(t, &d, whole, t->pass->samples);
    else if (d.writes && !d.stencil && whole)
        test_queue(t, &d, true, 1);
    else if (d.writes && !d.stencil)
        test_queue(t, &d, false, 1);
    else if (!d.writes && whole)
        test_queue(t, &d, true, 1);
    else
        test_queue(t, &d, whole, 1);
    // NOLINTEND(bugprone-branch-clone)
}

static void fill_bits(uint32_t *plane, vi value, int32_t bits)
{
    vi *words = (vi *)plane;
    for (int i = 0; i < TILE_PIXELS / LANES && bits; i++)
        words[i] = bits == -1 ? value : (words[i] & ~bits) | (value & bits);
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
