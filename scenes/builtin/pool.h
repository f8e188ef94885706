#ifndef GR_SCENES_POOL_H
#define GR_SCENES_POOL_H

#include "scenes/scene.h"

/* An arcade at dusk, across a tiled pool whose water is at y = 0. Much stands partly in it. */
void gr_scene_pool(gr_scene *scene);

/* Adds water to a finished scene, a quarter of the way up. A stage's floor becomes the pool's. */
void gr_flood_scene(gr_scene *scene, bool is_stage);

#endif
