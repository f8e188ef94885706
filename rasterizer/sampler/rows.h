/* Linear lookups without an offset, in the textures for which binding chose KERNEL_ROWS. */
#ifndef GR_SAMPLER_ROWS_H
#define GR_SAMPLER_ROWS_H

#include "rasterizer/sampler/sample.h"

#define gr_sample_rows GR_IN_VARIANT(gr_sample_rows)

/* Without `lods`, in level 0. */
void gr_sample_rows(const gr_bound_texture *texture, const gr_lookup *lookup, const vi *lods);

#endif
