/* Looking along a directional light, with depth in proportion to distance. */
#ifndef GR_TECHNIQUES_SUN_VIEW_H
#define GR_TECHNIQUES_SUN_VIEW_H

#include "techniques/shared/uniforms.h"

/* The first directional light, or -1. */
int gr_find_sun(const gr_scene *scene);
/* Adds one to a finished scene that has none, shining the way given in the camera's view space. */
void gr_ensure_sun(gr_scene *scene, gr_dvec3 view_direction);

/* Turns world space so that the light travels along -Z. */
gr_dmat4 gr_sun_rotation(const gr_light *sun);
/* An orthographic view of a box in that space, for a square map with `padding` empty texels on each
 * side. The eye is on the near plane, just before the box. */
gr_viewpoint gr_sun_viewpoint(const gr_light *sun, gr_bounds box, int size, int padding);
/* From the view space of `receiver` to the map's (u, v, depth). */
gr_mat4 gr_sun_lookup(const gr_viewpoint *sun, const gr_viewpoint *receiver);

#endif
