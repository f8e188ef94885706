/* A lookup's taps and weights, found again with the sampler's own steps. */
#include "rasterizer/trace/explain.h"

#include "rasterizer/sampler/footprint.h"
#include "rasterizer/sampler/lod.h"

static void read_tap(gr_tap *tap, const gr_bound_texture *texture, bool border)
{
    mip_level level = level_at(&texture->levels, splat_i(tap->outside ? 0 : tap->view.level));
    vi x = splat_i(tap->outside ? 0 : tap->x), y = splat_i(tap->outside ? 0 : tap->y);
    vi layer = splat_i(tap->outside ? 0 : tap->view.layer);
    point_places place = {.vectors = 1,
                          .offset = {texel_offset(texture, texture->traits, &level, x, y, layer)},
                          .outside = {tap->outside ? mask_full() : mask_none()}};
    vf value[4] = {{0}};
    const vm live = mask_full();
    gr_lookup lookup = {
        .count = 1, .vectors = 1, .live = &live, .out = {&value[0], &value[1], &value[2], &value[3]}};
    gr_read_points(texture, &lookup, &place, border);
    for (int c = 0; c < 4; c++)
        tap->value[c] = value[c][0];
}

static void explain_fetch(gr_lookup_trace *trace, const gr_bound_texture *texture, const gr_lookup *lookup,
                          int lane, const int pixel[2])
{
    const gr_texture *source = trace->binding->texture;
    int at[3] = {pixel[0] + lookup->offset[0], pixel[1] + lookup->offset[1]};
    for (int axis = 0; axis < 3; axis++) {
        if (lookup->coord[axis])
            at[axis] = ((vi)lookup->coord[axis][0])[lane];
        trace->coord[axis] = (float)at[axis];
    }
    int level = lookup->lod ? ((vi)lookup->lod[0])[lane] : 0;
    gr_tap *tap = &trace->taps[trace->tap_count++];
    *tap =
        (gr_tap){{source, level, at[2]}, at[0], at[1], level < 0 || level >= source->levels, .weight = 256};
    for (int axis = 0; axis < 3 && !tap->outside; axis++)
        tap->outside = at[axis] < 0 || at[axis] >= texture->levels.size[axis][level];
    trace->lod = (float)level;
    read_tap(tap, texture, false);
}

static vi find_lod(gr_lookup_kind kind, const gr_bound_texture *texture, const gr_lookup *lookup)
{
    vi lods[LOD_VECTORS] = {{0}};
    if (texture->traits.mips && kind == GR_LOOKUP_IMPLICIT)
        gr_lod_from_quads(lods, texture, lookup);
    else if (texture->traits.mips && kind == GR_LOOKUP_GRADIENTS)
        gr_lod_from_gradients(lods, texture, lookup);
    else if (texture->traits.mips && lookup->lod)
        gr_lod_explicit(lods, texture, lookup);
    return lods[0];
}

static bool tap_passes(const sampling *s, footprint print, int tap, int lane)
{
    for (int i = 0; i < 4; i++)
        print.weight[i] = splat_i(i == tap);
    vf reference = depth_reference(s->k, s->lookup->reference[0]);
    return compare_footprint(s->k, &print, s->texture->sampler.compare, reference)[lane];
}

static void explain_level(gr_lookup_trace *trace, const sampling *s, int level_index, int share, int lane)
{
    const mip_level level = level_at(&s->texture->levels, splat_i(level_index));
    vi coordinates[3];
    footprint_place places[2] = {0};
    read_coordinates(coordinates, s, 0);
    place_footprints(places, s, &level, coordinates, splat_i(share), mask_full());
    axis_taps x = find_taps(s, &level, coordinates, 0), y = find_taps(s, &level, coordinates, 1);
    axis_taps z = find_layers(s, &level, coordinates);
    for (int slice = 0; slice < slice_count(s->k); slice++) {
        footprint print = {0};
        read_footprint(&print, s, &places[slice]);
        for (int i = 0; i < 4; i++) {
            if (print.weight[i][lane] == 0)
                continue;
            vi texel[3] = {x.texel[i & 1], y.texel[i >> 1], z.texel[slice]};
            if (s->k.kind == GR_TEXTURE_CUBE)
                cross_cube_edge(texel, level.size[0]);
            gr_tap *tap = &trace->taps[trace->tap_count++];
            *tap = (gr_tap){
                .view = {trace->binding->texture, level_index, texel[2][lane]},
                .x = texel[0][lane],
                .y = texel[1][lane],
                .outside = mask_bits(x.border[i & 1] | y.border[i >> 1] | z.border[slice]) >> lane & 1,
                .passed = trace->compares && tap_passes(s, print, i, lane),
                .weight = print.weight[i][lane],
            };
            read_tap(tap, s->texture, true);
        }
    }
}

static void explain_sample(gr_lookup_trace *trace, const gr_bound_texture *texture, const gr_lookup *lookup,
                           int lane)
{
    for (int axis = 0; axis < (texture->traits.kind == GR_TEXTURE_2D ? 2 : 3); axis++)
        trace->coord[axis] = lookup->coord[axis][0][lane];
    memcpy(trace->offset, lookup->offset, sizeof trace->offset);
    trace->compares = texture->traits.compare && lookup->reference;
    trace->reference = trace->compares ? lookup->reference[0][lane] : 0;
    int lod = find_lod(trace->kind, texture, lookup)[lane];
    trace->lod = (float)lod / 256;

    /* The general traits, under which every tap is wrapped to a texel of its own. */
    sampler_traits k = texture->traits;
    k.mips = true;
    k.compare = (int8_t)trace->compares;
    if (k.access == ACCESS_FOOTPRINTS)
        k.access = ACCESS_TEXELS;
    const sampling s = {.texture = texture, .lookup = lookup, .k = k, .words = 1};
    explain_level(trace, &s, lod >> 8, 256 - (lod & 255), lane);
    if (lod & 255)
        explain_level(trace, &s, (lod >> 8) + 1, lod & 255, lane);
}

void gr_explain_lookup(gr_lookup_trace *trace, const gr_bound_texture *texture, const gr_lookup *lookup,
                       int lane, const int pixel[2])
{
    for (int c = 0; c < 4; c++) {
        trace->channels |= lookup->out[c] ? 1U << c : 0;
        trace->result[c] = lookup->out[c] ? lookup->out[c][0][lane] : 0;
    }
    if (trace->kind == GR_LOOKUP_FETCH)
        explain_fetch(trace, texture, lookup, lane, pixel);
    else
        explain_sample(trace, texture, lookup, lane);
}
