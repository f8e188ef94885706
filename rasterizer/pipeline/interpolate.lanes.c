/* Filling a batch with the shader's inputs, from the queue of quads. */
#include "rasterizer/lanes/reciprocal.h"
#include "rasterizer/pipeline/evaluate.h"

INLINE void store_flat(gr_row row, int quad, vf per_primitive, const vi lanes[4])
{
    UNROLL
    for (int i = 0; i < 4; i++)
        store_f((float *)row + 4 * quad + i * LANES, permute_f(per_primitive, lanes[i]));
}

/* The sums, which are still to be multiplied by the unit that this returns. */
INLINE vf evaluate_plane(vf out[4], const gr_plane *plane, vi lane, wide x, wide y)
{
    vf c = permute_f(plane->c, lane);
    if (plane->level)
        out[0] = out[1] = out[2] = out[3] = trunc_f(c);
    else
        evaluate(out, permute_f(plane->a, lane), permute_f(plane->b, lane), widen(c), x, y,
                 sample_position(1, 0));
    return permute_f(plane->unit, lane);
}

static void interpolate_planes(gr_tile *t, vi where, int quad)
{
    const gr_setup *setup = &t->setup;
    const gr_shader *shader = t->draw->shader;
    int smooth = shader->varying_counts[GR_SMOOTH],
        planes = smooth + shader->varying_counts[GR_NOPERSPECTIVE];
    gr_group g = load_group(t, where);
    wide x = widen(to_float(g.x + 1 - permute_i(setup->basis.origin_x, g.lane)));
    wide y = widen(to_float(g.y + 1 - permute_i(setup->basis.origin_y, g.lane)));
    /* Two loops, since each is a long chain and the processor overlaps only short ones. */
    vf inverse_w[4], sums[GR_MAX_VARYINGS][4], units[GR_MAX_VARYINGS], w[4];
    vf unit = evaluate_plane(inverse_w, &t->planes.inverse_w, g.lane, x, y);
    for (int k = 0; k < planes; k++)
        units[k] = evaluate_plane(sums[k], &t->planes.varyings[k], g.lane, x, y);
    if (shader->reads_w)
        to_pixel_order((float *)t->fragments.coord[3] + 4 * quad, inverse_w, (vf[]){unit, unit, unit, unit});
    if (smooth && !t->planes.inverse_w.level)
        rcp_of_row(
            w, (vf[]){inverse_w[0] * unit, inverse_w[1] * unit, inverse_w[2] * unit, inverse_w[3] * unit}, 4);
    else
        w[0] = w[1] = w[2] = w[3] = smooth ? permute_f(t->planes.level_w, g.lane) : splat_f(1);
    for (int k = 0; k < planes; k++) {
        if (k == smooth)
            w[0] = w[1] = w[2] = w[3] = splat_f(1);
        const vf *sum = sums[k];
        to_pixel_order((float *)t->fragments.varyings[k] + 4 * quad,
                       (vf[]){sum[0] * units[k], sum[1] * units[k], sum[2] * units[k], sum[3] * units[k]}, w);
    }
}

static void interpolate_depth(gr_tile *t, vi where, gr_row row, int quad, const uint8_t position[2])
{
    gr_group_depth group = restart_group(&t->setup, load_group(t, where), t->pass->samples);
    evaluate_depth((float *)row + 4 * quad, &group, position);
}

INLINE void store_position(gr_tile *t, vi where, int quad)
{
    vf x = to_float(PLANE_X(where) + t->x), y = to_float(PLANE_Y(where) + t->y);
    vf right = to_float(lane_index() & 1) + 0.5F, down = to_float(lane_index() >> 1 & 1) + 0.5F;
    UNROLL
    for (int i = 0; i < 4; i++) {
        store_f((float *)t->fragments.coord[0] + 4 * quad + i * LANES, (vf)per_pixel((vi)x, i) + right);
        store_f((float *)t->fragments.coord[1] + 4 * quad + i * LANES, (vf)per_pixel((vi)y, i) + down);
    }
}

/* Appends `count` quads of the queue to the batch. */
INLINE void append_group(gr_tile *t, int first, int count)
{
    const gr_draw_plan *draw = t->draw;
    const gr_shader *shader = draw->shader;
    gr_fragments *batch = &t->fragments;
    int quad = batch->quads, planes = draw->varyings - shader->varying_counts[GR_FLAT];
    vi where = load_i(t->queue.where + first);
    store_i(batch->places.quad + quad, where & (TILE_PIXELS - 1));
    store_i(batch->cover + quad, load_i(t->queue.cover + first));

    memset(batch->places.whole + quad / QUADS, false, 5);
    batch->quads += count;
    batch->has_queued = true;
    batch->holds_band = batch->places.consecutive = false;

    if (planes > 0 || shader->reads_w)
        interpolate_planes(t, where, quad);
    if (shader->reads_xy)
        store_position(t, where, quad);
    if (shader->reads_z)
        interpolate_depth(t, where, batch->coord[2], quad, sample_position(1, 0));
    for (int s = 0; draw->tests_late && !shader->writes_depth && s < t->pass->samples; s++)
        interpolate_depth(t, where, batch->depth[s], quad, sample_position(t->pass->samples, s));
    bool needs_facing = shader->reads_facing || draw->tests_late;
    if (planes == draw->varyings && !needs_facing)
        return;
    vi lane = where >> LANE_SHIFT,
       lanes[4] = {per_pixel(lane, 0), per_pixel(lane, 1), per_pixel(lane, 2), per_pixel(lane, 3)};
    if (needs_facing)
        store_flat(batch->front, quad, (vf)t->setup.front, lanes);
    for (int k = planes; k < draw->varyings; k++)
        store_flat(batch->varyings[k], quad, t->planes.varyings[k].c, lanes);
}

void gr_interpolate_queue(gr_tile *t)
{
    const gr_shader *shader = t->draw->shader;
    if (!t->setup.has_varyings)
        gr_set_up_varyings(t);
    if (!t->setup.has_depth && (shader->reads_z || (t->draw->tests_late && !shader->writes_depth)))
        gr_set_up_depth(t);
    pad_queue(&t->queue);
    for (int first = 0, total = t->queue.count; first < total; first += LANES) {
        int count = min_int(total - first, LANES);
        if (t->fragments.quads + count > BATCH_PIXELS / 4) {
            gr_shade_fragments(t);
            use_float_mode(t, FLOAT_TOWARD_ZERO);
        }
        append_group(t, first, count);
    }
}
