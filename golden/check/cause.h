/* Naming the usual porting mistakes. */
#ifndef GR_GOLDEN_CAUSE_H
#define GR_GOLDEN_CAUSE_H

#include "golden/target.h"

/* The mistake that explains most of the difference between two images of one size, or NULL. */
const char *gr_likely_cause(const gr_target *target, const gr_image *reference, const gr_image *capture);

#endif
