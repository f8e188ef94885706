/* The horizon of each texel of a height map. */
#ifndef GR_TECHNIQUES_HORIZON_BAKE_H
#define GR_TECHNIQUES_HORIZON_BAKE_H

#include "techniques/cache.h"

/* An R8 volume of size x size x slices, where size is a multiple of 16. Slice j holds the sine of the
 * horizon's elevation along the azimuth 2 pi (j + 0.5) / slices, from +u toward +v, within half a tile. */
const uint8_t *gr_bake_horizons(gr_cache *cache, const gr_material *material, int size, int slices,
                                gr_error *err);

#endif
