/* Computed tolerance: a frame is rendered many times with a GPU's freedoms nudged, and each target
 * gets the range of what came out. docs/check.md explains the method. */
#ifndef GR_GOLDEN_TOLERANCE_H
#define GR_GOLDEN_TOLERANCE_H

#include "golden/tolerance/range.h"

typedef enum gr_profile { GR_PROFILE_D3D11, GR_PROFILE_VULKAN, GR_PROFILE_EXACT } gr_profile;

/* A target that needs a range. */
typedef struct gr_subject {
    const gr_target *target;
    const gr_image *stand_in; /* optional: later passes read this, in the target's format, instead of ours */
} gr_subject;

typedef struct gr_tolerance gr_tolerance;

/* The frame, the targets and the images must outlive the result. Judge any number of captures with it. */
gr_tolerance *gr_tolerance_create(gr_context *ctx, const gr_frame *frame, const gr_subject *subjects,
                                  int count, gr_profile profile, gr_error *err);
void gr_tolerance_destroy(gr_tolerance *tolerance);

const gr_range *gr_tolerance_range(const gr_tolerance *tolerance, int subject);

/* Adds about half as many renderings again to a window of whole areas. They find rarer outcomes, and never
 * narrow a range. */
bool gr_tolerance_can_refine(const gr_tolerance *tolerance, int subject, gr_rect window);
bool gr_tolerance_refine(gr_tolerance *tolerance, int subject, gr_rect window, gr_error *err);
/* The most that any area has had. */
int gr_tolerance_renderings(const gr_tolerance *tolerance);

#endif
