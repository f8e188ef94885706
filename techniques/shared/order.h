/* Back-to-front order, for blending. */
#ifndef GR_TECHNIQUES_ORDER_H
#define GR_TECHNIQUES_ORDER_H

#include "scenes/math.h"
#include <stddef.h>

typedef struct gr_depth_key {
    double depth;
    int index;
} gr_depth_key;

/* The key of item `index`, whose centre is a point in world space. */
gr_depth_key gr_depth_key_at(int index, gr_dvec3 center, gr_dmat4 view);

/* Farthest first; equal depths in order of index. */
void gr_sort_back_to_front(gr_depth_key *keys, size_t count);

#endif
