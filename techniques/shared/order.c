#include "techniques/shared/order.h"
#include <stdlib.h>

gr_depth_key gr_depth_key_at(int index, gr_dvec3 center, gr_dmat4 view)
{
    return (gr_depth_key){-gr_transform_point(view, center).z, index};
}

static int farther_first(const void *first, const void *second)
{
    const gr_depth_key *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void gr_sort_back_to_front(gr_depth_key *keys, size_t count)
{
    if (count > 1)
        qsort(keys, count, sizeof *keys, farther_first);
}
