#ifndef GR_SCENES_NOISE_H
#define GR_SCENES_NOISE_H

#include "scenes/scene.h"

enum { GR_GRAIN_SIZE = 256 };

/* A square of fractal noise that tiles, centred on 0 and mostly within 1 of it. NULL on failure. */
const float *gr_scene_grain(gr_scene *scene);

#endif
