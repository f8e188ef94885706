#ifndef GR_SCENES_SANCTUARY_H
#define GR_SCENES_SANCTUARY_H

#include "scenes/scene.h"

/* A round temple on a hilltop at sunset, with a smoking brazier and glassware. Its lights are the sun,
 * the fire, a spot under the dome, and a glowing orb that casts no shadows. */
void gr_scene_sanctuary(gr_scene *scene);

#endif
