/* The scenes of the renderers and the passes that follow them. */
#ifndef GR_SCENES_RENDERER_SCENES_H
#define GR_SCENES_RENDERER_SCENES_H

#include "scenes/scene.h"

/* The courtyard at dusk, under many coloured lights. The camera looks upward, so that the floor's
 * normal has a negative z in view space. */
void gr_scene_lantern_court(gr_scene *scene);
/* The courtyard in a tight depth range, which makes steps in depth large. */
void gr_scene_sketch_court(gr_scene *scene);
/* Lamps far brighter than white, along a colonnade that recedes into mist. */
void gr_scene_night_avenue(gr_scene *scene);
/* Convex, coloured glass in overlapping rows, before a bright lamp. */
void gr_scene_glassware(gr_scene *scene);
/* Meshes from coarse to fine, stretched ones, and a floor of large triangles. */
void gr_scene_coarse_shapes(gr_scene *scene);

#endif
