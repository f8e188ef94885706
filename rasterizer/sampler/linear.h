/* The kernels for the usual linear lookups. They take no offset; without `lods` they read level 0. */
#ifndef GR_SAMPLER_LINEAR_H
#define GR_SAMPLER_LINEAR_H

#include "rasterizer/sampler/sample.h"

#define gr_sample_rows GR_IN_VARIANT(gr_sample_rows)
#define gr_sample_float_target GR_IN_VARIANT(gr_sample_float_target)

void gr_sample_rows(const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods);
void gr_sample_float_target(const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods);

#endif
