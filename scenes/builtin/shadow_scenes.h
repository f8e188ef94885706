/* The scenes of the shadow-map techniques. Each has one light, and casters that the camera cannot see. */
#ifndef GR_SCENES_SHADOW_SCENES_H
#define GR_SCENES_SHADOW_SCENES_H

#include "scenes/scene.h"

/* A slatted pergola against a wall: in the sun, by its caged lantern, and under a spotlight. */
void gr_scene_pergola(gr_scene *scene);
void gr_scene_pergola_lantern(gr_scene *scene);
void gr_scene_pergola_spotlight(gr_scene *scene);

#endif
