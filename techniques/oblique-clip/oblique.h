/* Clipping at any plane for free, by making it the projection's near plane (Eric Lengyel). */
#ifndef GR_TECHNIQUES_OBLIQUE_H
#define GR_TECHNIQUES_OBLIQUE_H

#include "scenes/math.h"

/* plane is in view space. Points with plane . p >= 0 are kept, and the eye must not be one: plane.w < 0.
 * Returns false, changing nothing, if the whole frustum is clipped away. */
bool gr_make_oblique(gr_dmat4 *projection, gr_dvec4 plane);

#endif
