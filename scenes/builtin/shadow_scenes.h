/* The scenes of the shadow-map techniques. Each has one light. */
#ifndef GR_SCENES_SHADOW_SCENES_H
#define GR_SCENES_SHADOW_SCENES_H

#include "scenes/scene.h"

/* A slatted pergola against a wall: in the sun, by its caged lantern, and under a spotlight. */
void gr_scene_pergola(gr_scene *scene);
void gr_scene_pergola_lantern(gr_scene *scene);
void gr_scene_pergola_spotlight(gr_scene *scene);

/* A long colonnade with railings, from near the ground. The sun is behind the camera. */
void gr_scene_avenue(gr_scene *scene);

/* Windows of coloured glass, and panes whose shadows overlap. */
void gr_scene_stained_glass(gr_scene *scene);

#endif
