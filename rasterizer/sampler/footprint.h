/* Finding a sample's taps and their weights in one mip level. */
#ifndef GR_SAMPLER_FOOTPRINT_H
#define GR_SAMPLER_FOOTPRINT_H

#include "rasterizer/sampler/cube.h"
#include "rasterizer/sampler/filter.h"
#include "rasterizer/sampler/load.h"

/* What stays the same throughout one lookup. */
typedef struct sampling {
    const gr_bound_texture *texture;
    const gr_lookup *lookup;
    sampler_traits k;
    channel_rows rows;
} sampling;

INLINE int slice_count(sampler_traits k)
{
    return k.kind == GR_TEXTURE_3D ? 2 : 1;
}

/* Every coordinate enters here. For a cube, out[2] is the face. */
INLINE void read_coordinates(vi out[3], const sampling *s, int vector)
{
    const vf *const *coord = s->lookup->coord;
    if (s->k.kind == GR_TEXTURE_CUBE) {
        cube_coordinates(out, (vf[3]){coord[0][vector], coord[1][vector], coord[2][vector]});
        return;
    }
    out[2] = splat_i(0);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        gr_wrap wrap = s->texture->sampler.wrap[axis];
        if (s->k.access == ACCESS_FOOTPRINTS && wrap != GR_WRAP_REPEAT)
            wrap = GR_WRAP_CLAMP; /* it is, and the compiler may as well know */
        if (axis < 2 || s->k.kind == GR_TEXTURE_3D)
            out[axis] = fixed_coordinate(coord[axis][vector], wrap);
    }
}

INLINE axis_taps find_taps(const sampling *s, const mip_level *level, const vi coordinates[3], int axis)
{
    gr_wrap wrap = s->texture->sampler.wrap[axis];
    bool linear = s->k.filter == FILTER_LINEAR;
    vi size = level->size[axis];
    if (s->k.access == ACCESS_FOOTPRINTS)
        return margin_taps(texel_position(coordinates[axis], size, splat_i(0), true), size, wrap, axis == 2);
    vi fine = (vi)((vu)(MAX_COARSE_SIZE - max_i(level->size[0], level->size[1])) >> 31);
    vi position = texel_position(coordinates[axis], size, fine, linear);
    if (s->k.kind == GR_TEXTURE_CUBE)
        return margin_taps(position, size, linear ? GR_WRAP_REPEAT : GR_WRAP_CLAMP, false);
    return wrap_taps(position + (axis < 2 ? (int16_t)s->lookup->offset[axis] * 256 : 0), size, wrap);
}

/* The taps along z; without one, the layer is the face or 0. */
INLINE axis_taps find_layers(const sampling *s, const mip_level *level, const vi coordinates[3])
{
    return s->k.kind == GR_TEXTURE_3D ? find_taps(s, level, coordinates, 2) : (axis_taps){{coordinates[2]}};
}

INLINE void apply_border(vi words[4], const sampling *s, vm border)
{
    if (any(border))
        for (int word = s->rows.first_word; word < s->rows.end_word; word++)
            words[word] = select_i(border, splat_i(s->texture->border[word]), words[word]);
}

/* A tap beyond two edges has no texel. The two taps on other faces each get a third of its weight, and
 * the tap on the sampled face the rest. */
INLINE void share_cube_corner(footprint *f, const vi edges_crossed[4])
{
    vi missing = splat_i(0);
    vm corner = mask_none();
    for (int tap = 0; tap < 4; tap++) {
        vm absent = eq_i(edges_crossed[tap], splat_i(2));
        missing = select_i(absent, f->weight[tap], missing);
        corner |= absent;
    }
    vi third = dot16(missing + 1, splat_i(21846)) >> 16;
    for (int tap = 0; tap < 4; tap++)
        f->weight[tap] += select_i(eq_i(edges_crossed[tap], splat_i(2)), -missing,
                                   select_i(nonzero(edges_crossed[tap]), third, missing - third - third));
    for (int axis = 0; axis < 2; axis++) /* all three texels are live */
        f->fraction[axis] = select_i(corner, splat_i(1), f->fraction[axis]);
}

INLINE void load_across_cube_edges(footprint *f, const sampling *s, const mip_level *level,
                                   const axis_taps *x, const axis_taps *y, vi face)
{
    vi size = level->size[0], edges_crossed[4];
    for (int tap = 0; tap < 4; tap++) {
        vi texel[3] = {x->texel[tap & 1], y->texel[tap >> 1], face};
        edges_crossed[tap] =
            2 + mask_to_int(lt_u((vu)texel[0], (vu)size)) + mask_to_int(lt_u((vu)texel[1], (vu)size));
        cross_cube_edge(texel, size);
        load_texels(f->words[tap], s->texture, s->k, &s->rows,
                    texel_offset(s->texture, s->k, level, texel[0], texel[1], texel[2]));
    }
    share_cube_corner(f, edges_crossed);
}

INLINE void load_each_tap(footprint *f, const sampling *s, const mip_level *level, const axis_taps *x,
                          const axis_taps *y, vi layer)
{
    vi start = layer_term(s->k, level, layer);
    vi columns[2] = {column_term(s->texture, s->k, x->texel[0]), column_term(s->texture, s->k, x->texel[1])};
    vi rows[2] = {start + row_term(s->k, level, y->texel[0]), start + row_term(s->k, level, y->texel[1])};
    UNROLL
    for (int tap = 0; tap < 4; tap++)
        load_texels(f->words[tap], s->texture, s->k, &s->rows, columns[tap & 1] + rows[tap >> 1]);
}

INLINE void load_taps(footprint *f, const sampling *s, const mip_level *level, const axis_taps *x,
                      const axis_taps *y, vi layer, vm border_layer)
{
    sampler_traits k = s->k;
    bool cube = k.kind == GR_TEXTURE_CUBE;
    if (cube && !all(lt_u(max_u((vu)x->texel[0], (vu)y->texel[0]), (vu)level->size[0] - 1)))
        load_across_cube_edges(f, s, level, x, y, layer);
    else if (k.access == ACCESS_FOOTPRINTS || (cube && k.access == ACCESS_TEXELS))
        load_footprint(f->words, s->texture->memory, k.bytes,
                       texel_offset(s->texture, k, level, x->texel[0], y->texel[0], layer), level->row_step);
    else
        load_each_tap(f, s, level, x, y, layer);
    if (any(x->border[0] | x->border[1] | y->border[0] | y->border[1] | border_layer)) {
        UNROLL
        for (int tap = 0; tap < 4; tap++)
            apply_border(f->words[tap], s, x->border[tap & 1] | y->border[tap >> 1] | border_layer);
    }
    if (k.type == TEXEL_SRGB && k.bytes != WIDE_SRGB_BYTES)
        for (int tap = 0; tap < 4; tap++)
            widen_srgb(f->words[tap]);
}

/* Fills a footprint for each slice, dividing the level's share of 256 among their taps. */
INLINE void find_footprints(footprint *prints, const sampling *s, const mip_level *level,
                            const vi coordinates[3], vi share)
{
    axis_taps x = find_taps(s, level, coordinates, 0), y = find_taps(s, level, coordinates, 1);
    axis_taps z = find_layers(s, level, coordinates);
    vi far = slice_count(s->k) > 1 ? far_slice_share(share, z.fraction) : splat_i(0);
    for (int slice = 0; slice < slice_count(s->k); slice++) {
        split_weights(&prints[slice], slice ? far : share - far, x.fraction, y.fraction);
        load_taps(&prints[slice], s, level, &x, &y, slice ? z.texel[1] : z.texel[0],
                  slice ? z.border[1] : z.border[0]);
    }
}

#endif
