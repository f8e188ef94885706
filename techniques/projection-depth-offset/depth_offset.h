/* A depth offset that lives in the projection matrix (Eric Lengyel). */
#ifndef GR_TECHNIQUES_DEPTH_OFFSET_H
#define GR_TECHNIQUES_DEPTH_OFFSET_H

#include "scenes/math.h"

/* The e that acts, at view depth d, as a move of delta toward the eye. */
double gr_depth_offset_for(double near, double d, double delta);

/* Scales the z term of the projection's third row by 1 + e. Any e but 0 is made large enough to
 * survive float32 and a 24-bit depth buffer. */
gr_dmat4 gr_offset_projection(gr_dmat4 projection, double e);

#endif
