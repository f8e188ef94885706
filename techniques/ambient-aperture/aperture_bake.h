/* Apertures: the open part of a point's hemisphere, as one spherical cap. Each is four 16-bit codes,
 * (0.5 + 0.5 B, cos r0), with the axis B in tangent space. */
#ifndef GR_TECHNIQUES_APERTURE_BAKE_H
#define GR_TECHNIQUES_APERTURE_BAKE_H

#include "techniques/cache.h"

enum { GR_APERTURE_ROW = 256 };

/* One for each of size x size texels of a material's height field, which occludes within half a tile. */
const uint16_t *gr_bake_texel_apertures(gr_cache *cache, const gr_material *material, int size, int rays,
                                        gr_error *err);

/* One for each vertex of each object in turn, against the whole scene, and then zeros to fill
 * gr_aperture_rows rows of GR_APERTURE_ROW. */
const uint16_t *gr_bake_vertex_apertures(gr_cache *cache, const gr_scene *scene, int rays, gr_error *err);
size_t gr_aperture_rows(const gr_scene *scene);

#endif
