/* Scenes that reach far into the distance. */
#ifndef GR_SCENES_VISTAS_H
#define GR_SCENES_VISTAS_H

#include "scenes/scene.h"

/* A colonnade across a desert, mountains thousands of units away and a ringed planet at 100,000: nearly
 * all beyond the camera's far plane. The nearest paving is within twice the near distance. */
void gr_scene_causeway(gr_scene *scene);
/* A ruined temple among hills, under a wide sky. */
void gr_scene_ruins(gr_scene *scene);
/* Half-buried things on a floor of just two triangles. */
void gr_scene_sunken_garden(gr_scene *scene);

/* Land from 2 to `reach` units before the origin, looking along -Z: level nearby, with hills far off. */
void gr_add_landscape(gr_scene *scene, double reach, gr_vec3 near_color, gr_vec3 far_color);
/* Lowers the camera of a finished stage, and gives it a daytime sky. */
void gr_open_stage_to_sky(gr_scene *scene);

#endif
