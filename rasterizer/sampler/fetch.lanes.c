/* Unfiltered lookups by integer coordinates, and texture sizes. */
#include "rasterizer/sampler/load.h"

/* Outside the level, the words are 0, which every format decodes as 0. */
INLINE void fetch_vector(const gr_bound_texture *t, const gr_lookup *lookup, const channel_rows *rows,
                         int vector, const mip_level *level, const vi at[3], vm inside)
{
    sampler_traits k = t->traits;
    vi texel[3], words[4];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        inside &= lt_u((vu)at[axis], (vu)level->size[axis]);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        texel[axis] = clamp_i(at[axis], splat_i(0), level->size[axis] - 1);
    load_texels(words, t, k, rows, texel_offset(t, k, level, texel[0], texel[1], texel[2]));
    if (!all(inside))
        for (int word = rows->first_word; word < rows->end_word; word++)
            words[word] = select_i(inside, words[word], splat_i(0));
    write_texels(k, rows, vector, words);
    write_missing_channels(k, lookup, vector, inside);
}

INLINE vi add_wrapping(vi a, int b)
{
    return (vi)((vu)a + (uint32_t)b);
}

void gr_fetch(const gr_bound_texture *texture, const gr_lookup *lookup)
{
    channel_rows rows = stored_channels(texture, texture->traits, lookup);
    for (int vector = 0; vector < lookup->count; vector++) {
        if (!any(lookup->live[vector]))
            continue;
        vi at[3] = {add_wrapping((vi)lookup->coord[0][vector], lookup->offset[0]),
                    add_wrapping((vi)lookup->coord[1][vector], lookup->offset[1]),
                    texture->traits.kind == GR_TEXTURE_3D ? (vi)lookup->coord[2][vector] : splat_i(0)};
        mip_level level = base_level(&texture->levels);
        vm has_level = mask_full();
        if (lookup->lod) {
            vi lod = (vi)lookup->lod[vector];
            has_level = lt_u((vu)lod, splat_u((uint32_t)texture->level_count));
            level = level_at(&texture->levels, select_i(has_level, lod, splat_i(0)));
        }
        fetch_vector(texture, lookup, &rows, vector, &level, at, has_level);
    }
}

/* The inverse of PLANE_OFFSET_X and PLANE_OFFSET_Y, for a vector of places. */
INLINE void pixels_of(vi at[2], const gr_places *places, int vector)
{
    vi lane = lane_index();
    vi offset = permute_i(load_i(&places->quad[vector * QUADS]), lane >> 2) + (lane & 3);
    at[0] = ((offset >> 2 & 60) | (offset >> 1 & 2) | (offset & 1)) + places->tile_x * TILE_SIZE;
    at[1] = ((offset >> 6 & 60) | (offset >> 2 & 2) | (offset >> 1 & 1)) + places->tile_y * TILE_SIZE;
}

static NOINLINE void fetch_near(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *places,
                                int first)
{
    channel_rows rows = stored_channels(t, t->traits, lookup);
    mip_level level = base_level(&t->levels);
    for (int vector = 0; vector < lookup->count; vector++) {
        if (!any(lookup->live[vector]))
            continue;
        vi at[3] = {0};
        pixels_of(at, places, first + vector);
        at[0] = add_wrapping(at[0], lookup->offset[0]);
        at[1] = add_wrapping(at[1], lookup->offset[1]);
        fetch_vector(t, lookup, &rows, vector, &level, at, mask_full());
    }
}

/* A target's tile is laid out like the one being drawn, so the texels lie at the places themselves. */
INLINE void fetch_in_place(const gr_bound_texture *t, const gr_lookup *lookup, const gr_places *places,
                           int first, sampler_traits k)
{
    const uint32_t *tile =
        (const uint32_t *)t->memory + places->tile_y * t->levels.row_step[0] + places->tile_x * t->tile_words;
    int width = t->levels.size[0][0], height = t->levels.size[1][0];
    bool partial = (places->tile_x + 1) * TILE_SIZE > width || (places->tile_y + 1) * TILE_SIZE > height;
    channel_rows rows = stored_channels(t, k, lookup);
    for (int vector = 0; vector < lookup->count; vector++) {
        if (!any(lookup->live[vector]))
            continue;
        int place = first + vector;
        vm inside = mask_full();
        if (partial) {
            vi at[2];
            pixels_of(at, places, place);
            inside = lt_i(at[0], splat_i(width)) & lt_i(at[1], splat_i(height));
        }
        vi words[4] = {0};
        UNROLL
        for (int word = 0; word < 4; word++)
            if (word < rows.end_word)
                words[word] = select_i(
                    inside,
                    load_quads(tile + word * PLANE_WORDS, &places->quad[place * QUADS], places->whole[place]),
                    splat_i(0));
        write_texels(k, &rows, vector, words);
        write_missing_channels(k, lookup, vector, inside);
    }
}

void gr_fetch_own(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_places *places,
                  int first)
{
    sampler_traits k = texture->traits;
    if (k.access != ACCESS_TILES || (lookup->offset[0] | lookup->offset[1]) ||
        places->tile_x * TILE_SIZE >= texture->levels.size[0][0] ||
        places->tile_y * TILE_SIZE >= texture->levels.size[1][0])
        fetch_near(texture, lookup, places, first);
    else
        fetch_in_place(texture, lookup, places, first, k);
}

/* A level that the texture lacks has the size 0. */
void gr_texture_size(int32_t size[3], const gr_bound_texture *texture, int level)
{
    for (int axis = 0; axis < 3; axis++)
        size[axis] = level >= 0 && level < texture->level_count ? texture->levels.size[axis][level] : 0;
}
