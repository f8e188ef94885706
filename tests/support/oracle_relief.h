/* The test bench of the surface-detail techniques: a white, matt, unit square with no ambient light.
 * It lies in y = 0 about the origin, with u = x + 0.5 and v = z + 0.5. */
#ifndef GR_TESTS_ORACLE_RELIEF_H
#define GR_TESTS_ORACLE_RELIEF_H

#include "tests/support/oracle.h"

typedef double oracle_heights(double u, double v);

/* The unit vector at an angle from the square's normal, along an azimuth from +u toward +v. */
oracle_vec oracle_tilted(double from_normal, double azimuth);

/* The square is object 0 and material 0, with 256 x 256 heights if any are given. The camera looks at its
 * centre from that direction, and takes in `span` of it. */
gr_scene *oracle_relief_scene(oracle_heights *heights, double height_scale, oracle_vec to_eye, double span);
void oracle_add_white_sun(gr_scene *scene, oracle_vec to_sun);

/* Runs the frame again with "radiance" in float32, after any edits to its textures, and returns that. */
oracle_image oracle_float_radiance(oracle_frame *frame);

#endif
