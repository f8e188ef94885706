/* Choosing mip levels. A LOD is an integer in 1/256 of a level, within the texture's levels, and a
 * whole level unless the mip filter is linear. Each function fills one per lane of the lookup, or
 * returns false if it finds that they are all 0. */
#ifndef GR_SAMPLER_LOD_H
#define GR_SAMPLER_LOD_H

#include "rasterizer/sampler/sample.h"
#include "rasterizer/sampler/texture.h"

enum { LOD_VECTORS = ROW_VECTORS + 3 }; /* the room that they need */

#define gr_lod_explicit GR_IN_VARIANT(gr_lod_explicit)
#define gr_lod_from_quads GR_IN_VARIANT(gr_lod_from_quads)
#define gr_lod_from_gradients GR_IN_VARIANT(gr_lod_from_gradients)

bool gr_lod_explicit(vi *lod, const gr_bound_texture *texture, const gr_lookup *lookup);
bool gr_lod_from_quads(vi *lod, const gr_bound_texture *texture, const gr_lookup *lookup);
bool gr_lod_from_gradients(vi *lod, const gr_bound_texture *texture, const gr_lookup *lookup);

/* Every LOD ends here. */
INLINE vi finish_lod(const gr_bound_texture *t, vi lod)
{
    lod = clamp_i(lod, splat_i(0), splat_i(256 * (t->level_count - 1)));
    return t->sampler.mip == GR_MIP_NEAREST ? (lod + 128) & ~255 : lod;
}

#endif
