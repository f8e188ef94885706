/* Groups the texels that failed. */
#ifndef GR_GOLDEN_REGIONS_H
#define GR_GOLDEN_REGIONS_H

#include "golden/check/verdict.h"

/* Fills the verdict's regions, from the texels that have this mark. */
bool gr_find_regions(gr_verdict *verdict, const uint8_t *marks, gr_mark mark, int width, int height,
                     gr_error *err);

/* Grows a region, which is empty if it has no texels, to hold another. */
void gr_join_regions(gr_region *region, gr_region other);

#endif
