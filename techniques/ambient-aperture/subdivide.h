#ifndef GR_TECHNIQUES_APERTURE_SUBDIVIDE_H
#define GR_TECHNIQUES_APERTURE_SUBDIVIDE_H

#include "scenes/scene.h"

/* Splits the triangles of coarse objects, without changing their shape, so that their vertices are
 * dense enough to hold shadows. */
void gr_subdivide_coarse_objects(gr_scene *scene);

#endif
