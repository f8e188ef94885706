/* Drawing one tile: its clears, its bins in order, and its resolves. */
#include "rasterizer/pipeline/tile.h"
#include "rasterizer/output/output.h"
#include "rasterizer/pipeline/extent.h"
#include "rasterizer/pipeline/geometry.h"

/* Tracing needs a pixel's quad alone in its batch, as the queue leaves it, and hidden fragments shaded too.
 * The bits are the same. */
#ifdef GR_TRACE
enum { TAKES_SHORTCUTS = false };
#else
enum { TAKES_SHORTCUTS = true };
#endif

INLINE const gr_primitive_ref *refs_of(const gr_bin *bin)
{
    return (const gr_primitive_ref *)bin->worker->primitives.items + bin->first;
}

INLINE const float *records_of(const gr_bin *bin)
{
    return (const float *)bin->worker->vertices.items + bin->vertices;
}

static void load_primitives(gr_setup *setup, const gr_bin *bin, int first)
{
    const gr_primitive_ref *refs = refs_of(bin) + first;
    setup->count = min_int(bin->count - first, LANES);
    vi spare = (vi)repeat_quad((const float *)refs);
    UNROLL
    for (int i = 0; i < LANES; i += QUADS) /* the list has slack for this */
        store_i(setup->refs + i,
                select_i(lt_i((lane_index() >> 2) + i, splat_i(setup->count)), load_i(refs + i), spare));
    setup->records = records_of(bin);
    gather_corners(setup->at, setup->records, (const int32_t *)setup->refs, 4);
    setup->area = signed_area(setup->at[VERTEX_X], setup->at[VERTEX_Y]);
    setup->has_basis = setup->has_depth = setup->has_varyings = false;
}

static void drain_queue(gr_tile *t)
{
    if (t->queue.count && t->draw->tests_early)
        gr_test_queue(t);
    if (t->queue.count && t->draw->shades)
        (t->postpones ? gr_postpone_queue : gr_interpolate_queue)(t);
    t->queue.count = 0;
}

static void draw_large(gr_tile *t, int lane)
{
    if (t->draw->tests_early)
        gr_cover_and_test_large(t, lane);
    else
        gr_cover_large(t, lane);
    if (t->large.count && t->draw->shades)
        (t->postpones ? gr_postpone_large : gr_interpolate_large)(t);
}

/* Returns a bit for each lane that is small enough to test every quad of its bounds. `missed` gets one for
 * each that lies outside the job's rows. */
static unsigned find_small(gr_tile *t, unsigned *missed)
{
    gr_quad_bounds *bounds = &t->setup.bounds;
    if (!has_plain_triangles(t))
        return 0;
    const vf *x = t->setup.at[VERTEX_X], *y = t->setup.at[VERTEX_Y];
    vi x0, x1, y0, y1;
    pixel_range(&x0, &x1, x, t->box.x0, t->box.x1, true);
    pixel_range(&y0, &y1, y, t->box.y0, t->box.y1, true);
    *bounds =
        (gr_quad_bounds){x0 & ~1, y0 & ~1, (x1 >> 1) - (x0 >> 1) + 1, (y1 >> 1) - (y0 >> 1) + 1, y0, y1};
    *missed = mask_bits(lt_i(y1, y0));
    return ~*missed & mask_bits(lt_i(bounds->columns * bounds->rows, splat_i(SMALL_QUADS + 1)) &
                                lt_f(longest_side(x, y), splat_f(SMALL_SUBPIXELS)));
}

static NOINLINE void draw_primitives(gr_tile *t, const gr_bin *bin, int first)
{
    gr_setup *setup = &t->setup;
    load_primitives(setup, bin, first);
    t->waiting.has_setup = false;
    setup->front = t->draw->corners < 3
                       ? splat_i(-1)
                       : mask_to_int(lt_f(setup->area, splat_f(0))) ^ -(int)t->draw->state->front_clockwise;
    unsigned missed = 0, small = find_small(t, &missed);
    for (int lane = 0, run; lane < setup->count; lane += run) {
        run = max_int(__builtin_ctz((~small | 1U << setup->count) >> lane), 1);
        if (missed >> lane & 1)
            continue;
        if (small >> lane & 1) {
            gr_cover_small(t, lane, lane + run);
        } else if (TAKES_SHORTCUTS && has_plain_triangles(t)) {
            drain_queue(t);
            draw_large(t, lane);
        } else {
            gr_cover_spans(t, lane);
        }
        if (t->queue.count >= TILE_QUADS)
            drain_queue(t);
    }
    drain_queue(t);
}

/* A chunk's primitives can be anywhere on screen, so each tile finds its few in memory that is cold. Two of
 * these run ahead of the drawing, a setup at a time. */
typedef struct scout {
    const gr_bin *bin;
    int first;
} scout;

INLINE void advance(scout *s)
{
    s->first += LANES;
    if (s->first >= s->bin->count)
        *s = (scout){s->bin->next};
}

INLINE void prefetch_refs(scout *s)
{
    if (!s->bin)
        return;
    UNROLL
    for (int i = 0; i <= LANES; i += 4)
        __builtin_prefetch(refs_of(s->bin) + s->first + i);
    __builtin_prefetch(s->bin->next);
    UNROLL
    for (size_t byte = 0; byte < sizeof(gr_draw_plan); byte += 64)
        __builtin_prefetch((const char *)s->bin->chunk->draw + byte);
    advance(s);
}

INLINE void prefetch_records(scout *s)
{
    if (!s->bin)
        return;
    const gr_primitive_ref *refs = refs_of(s->bin) + s->first;
    const float *records = records_of(s->bin);
    const gr_draw_plan *draw = s->bin->chunk->draw;
    __builtin_prefetch(&draw->state->primitive);
    __builtin_prefetch(&draw->state->depth);
    __builtin_prefetch(&draw->state->color);
    __builtin_prefetch(&draw->draw->uniforms);
    for (int i = 0, count = min_int(s->bin->count - s->first, LANES); i < count; i++) {
        __builtin_prefetch(records + refs[i].corner[0]);
        __builtin_prefetch(records + refs[i].corner[1]);
        __builtin_prefetch(records + refs[i].corner[2]);
    }
    advance(s);
}

/* Opaque fragments wait until a draw comes that could leave some of what they write. */
static void begin_bin(gr_tile *t, const gr_bin *bin)
{
    const gr_draw_plan *draw = bin->chunk->draw;
    use_float_mode(t, FLOAT_TOWARD_ZERO);
    bool is_alone = !t->waiting.count && !bin->next && bin->count == 1;
    t->postpones = TAKES_SHORTCUTS && draw->opaque && !is_alone;
    if (t->waiting.count && draw->color_targets &&
        (!draw->opaque || draw->color_targets != t->waiting.passed->draw->color_targets))
        gr_shade_visible(t);
    t->draw = draw;
    t->box =
        box_intersect(draw->box, (gr_box){t->x, t->y + t->first_row, t->x + TILE_SIZE, t->y + t->end_row});
    t->has_depth_bounds &= !draw->state->depth.write;
}

static void draw_bins(gr_tile *t, const gr_bin *bin)
{
    t->queue.count = t->fragments.quads = t->waiting.setup_count = t->waiting.count = t->waiting.item_count =
        0;
    t->has_depth_bounds = t->fragments.has_queued = t->fragments.holds_band = false;
    t->float_mode = FLOAT_NEAREST;
    scout far = {bin}, near = {bin};
    for (int i = 0; i < 3; i++)
        prefetch_refs(&far);
    prefetch_records(&near);
    for (; bin; bin = bin->next) {
        begin_bin(t, bin);
        for (int first = 0; first < bin->count && t->box.y0 < t->box.y1; first += LANES) {
            prefetch_refs(&far);
            prefetch_records(&near);
            draw_primitives(t, bin, first);
        }
        if (t->fragments.quads && (!bin->next || bin->next->chunk->draw != t->draw))
            gr_shade_fragments(t);
    }
    if (t->waiting.count)
        gr_shade_visible(t);
    use_float_mode(t, FLOAT_NEAREST);
}

static void clear_color(const gr_tile *t, int index, int tile_x, int tile_y)
{
    const gr_pass_plan *pass = t->pass;
    const gr_attachment *target = &pass->color[index];
    const float *color = pass->desc->color[index].clear_color;
    uint32_t words[4];
    if (NUDGED(pass))
        gr_clear_nudged(words, target->format, color, pass->trial);
    else
        gr_clear_words(words, target->format, color);
    for (int sample = 0; sample < target->surface->samples; sample++)
        for (int plane = 0; plane < target->surface->planes; plane++)
            fill_words(attachment_tile(target, sample, tile_x, tile_y) + plane * PLANE_WORDS +
                           t->first_row * TILE_SIZE,
                       words[plane], (size_t)(t->end_row - t->first_row) * TILE_SIZE);
}

static void draw_tile(const gr_pass_plan *pass, const gr_tile_job *job, int variant)
{
    int tile_x = job->tile % pass->tiles_x, tile_y = job->tile / pass->tiles_x;
    gr_tile t; /* large, and filled as it is used */
    t.pass = pass;
    t.variant = variant;
    t.x = tile_x * TILE_SIZE;
    t.y = tile_y * TILE_SIZE;
    t.first_row = job->rows_above;
    t.end_row = TILE_SIZE - job->rows_below;
    t.fragments.places.tile_x = tile_x;
    t.fragments.places.tile_y = tile_y;
    for (int sample = 0; pass->depth.surface && sample < pass->samples; sample++)
        t.depth[sample] = attachment_tile(&pass->depth, sample, tile_x, tile_y);

    if (job->clear && pass->depth.surface)
        gr_clear_depth(&t);
    for (int i = 0; job->clear && i < GR_MAX_COLOR_TARGETS; i++)
        if (pass->color[i].surface && pass->desc->color[i].clear)
            clear_color(&t, i, tile_x, tile_y);
    if (job->bins)
        draw_bins(&t, job->bins);
    for (int i = 0; job->resolve && i < GR_MAX_COLOR_TARGETS; i++)
        if (pass->resolve[i].surface)
            gr_resolve_tile(attachment_tile(&pass->resolve[i], 0, tile_x, tile_y),
                            attachment_tile(&pass->color[i], 0, tile_x, tile_y),
                            pass->color[i].surface->image_words, pass->samples, pass->color[i].format);
}

const gr_stages GR_IN_VARIANT(gr_stages) = {.bin_chunk = gr_bin_chunk, .draw_tile = draw_tile};
