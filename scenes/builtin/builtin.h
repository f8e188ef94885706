/* General-purpose scenes. Each has a sun (light 0), point lights and a spot light, at most 8 in all,
 * and only opaque objects, which are closed except for the one named "floor", at y = 0. */
#ifndef GR_SCENES_BUILTIN_H
#define GR_SCENES_BUILTIN_H

#include "scenes/scene.h"

/* An arcade, steps, vases and a golden knot, in evening light. About 20 units across. */
void gr_scene_courtyard(gr_scene *scene);
/* Glazed shapes on a wooden floor before a brick wall. About 8 units across. */
void gr_scene_still_life(gr_scene *scene);

#endif
