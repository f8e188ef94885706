#ifndef GR_SCENES_DECALS_H
#define GR_SCENES_DECALS_H

#include "scenes/scene.h"

/* A long wall of murals behind thin bars, and a pavement with inlays: all exactly coplanar decals. */
void gr_scene_gallery(gr_scene *scene);

/* Each adds a decal to a finished scene: a ring on a stage's floor, around its subjects; or a compass
 * rose on the triangle that has most room for it in the picture, if there is one. */
void gr_add_stage_decal(gr_scene *scene);
void gr_add_decal_in_view(gr_scene *scene);

#endif
