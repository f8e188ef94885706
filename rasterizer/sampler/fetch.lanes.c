/* Lookups by integer coordinates, and texture sizes. */
#include "rasterizer/sampler/point.h"

static NOINLINE void place_anywhere(point_places *places, const gr_bound_texture *texture,
                                    const gr_lookup *lookup)
{
    sampler_traits k = texture->traits;
    k.mips = (int8_t)(lookup->lod != NULL);
    const mip_level base = base_level(&texture->levels);
    const gr_lookup in = *lookup;
    EACH_MEMBER (vector, in.vectors) {
        vu at[3] = {(vu)in.coord[0][vector] + (uint32_t)in.offset[0],
                    (vu)in.coord[1][vector] + (uint32_t)in.offset[1],
                    k.kind == GR_TEXTURE_3D ? (vu)in.coord[2][vector] : splat_u(0)};
        vi lod = k.mips ? (vi)in.lod[vector] : splat_i(0);
        vm has_level = k.mips ? lt_u((vu)lod, splat_u((uint32_t)texture->level_count)) : mask_full();
        mip_level level = k.mips ? level_at(&texture->levels, select_i(has_level, lod, splat_i(0))) : base;
        place_fetch(places, vector, texture, k, &level, at, has_level);
    }
}

INLINE vi both_halves(int32_t x, int32_t y)
{
    return splat_i(x | y << 16);
}

/* For level 0 of a target, with x and y in the halves of a lane. Fails if any lane is outside. */
INLINE bool place_inside(gr_fetch_memo *memo, const gr_bound_texture *t, const gr_lookup *lookup)
{
    const vf *xs = lookup->coord[0], *ys = lookup->coord[1];
    const vi tile_steps = both_halves(1, t->levels.row_step[0] / t->tile_words),
             tile_words = splat_i(t->tile_words);
    vu right = {0}, bottom = {0};
    EACH_MEMBER (vector, lookup->vectors) {
        vu x = (vu)xs[vector], y = (vu)ys[vector];
        right = max_u(right, x);
        bottom = max_u(bottom, y);
        vi at = (vi)(x | y << 16), tile = dot16((vi)((vs)at >> TILE_SHIFT), tile_steps);
        /* A bit of a coordinate weighs what it has in each of the three masked terms. */
        vi within = dot16((at & both_halves(63, 63)) + (at & both_halves(62, 62)), both_halves(1, 2)) +
                    dot16(at & both_halves(60, 60),
                          both_halves(PLANE_OFFSET_X(4) / 4 - 2, PLANE_OFFSET_Y(4) / 4 - 4));
        memo->tile[vector] = tile;
        memo->places.offset[vector] = (vi)((vu)tile * (vu)tile_words + (vu)within);
    }
    return all(lt_u(right, splat_u((uint32_t)t->levels.size[0][0])) &
               lt_u(bottom, splat_u((uint32_t)t->levels.size[1][0])));
}

INLINE bool is_plain_target(const gr_bound_texture *t)
{
    return t->traits.access == ACCESS_TILES && t->traits.kind == GR_TEXTURE_2D;
}

void gr_fetch_first(const gr_bound_texture *texture, const gr_lookup *lookup, gr_fetch_memo *memo)
{
    bool inside = is_plain_target(texture) && !lookup->lod && !(lookup->offset[0] | lookup->offset[1]) &&
                  place_inside(memo, texture, lookup);
    memo->texture = inside ? texture : NULL;
    start_places(&memo->places, lookup->vectors);
    memo->places.all_inside = inside;
    if (!inside)
        place_anywhere(&memo->places, texture, lookup);
    gr_read_points(texture, lookup, &memo->places, false);
}

void gr_fetch(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    gr_fetch_memo memo;
    gr_fetch_first(texture, lookup, &memo);
}

void gr_fetch_again(const gr_bound_texture *texture, const gr_lookup *lookup, gr_fetch_memo *memo)
{
    const gr_bound_texture *last = memo->texture;
    if (!last || !is_plain_target(texture) || last->levels.size[0][0] != texture->levels.size[0][0] ||
        last->levels.size[1][0] != texture->levels.size[1][0]) {
        gr_fetch(texture, lookup);
        return;
    }
    const vi growth = splat_i(texture->tile_words - last->tile_words);
    EACH_MEMBER (vector, growth[0] ? memo->places.vectors : 0)
        memo->places.offset[vector] += memo->tile[vector] * growth;
    memo->texture = texture;
    gr_read_points(texture, lookup, &memo->places, false);
}

/* A level that the texture lacks has the size 0. */
void gr_texture_size(int32_t size[3], const gr_bound_texture *texture, int level)
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = level >= 0 && level < texture->level_count ? texture->levels.size[axis][level] : 0;
}
