/* The sampler as compiled shaders call it, in FLOAT_NEAREST, for one vector or a whole batch. */
#ifndef GR_SAMPLER_SAMPLE_H
#define GR_SAMPLER_SAMPLE_H

#include "rasterizer/lanes/batch.h"
#include "rasterizer/sampler/bind.h"

/* Every pointer is to `count` vectors, at most BATCH_VECTORS. Any bits are safe as input, in live lanes or
 * not.
 */
typedef struct gr_lookup {
    int count;
    uint64_t vectors;   /* a set that holds all those with a live lane; `live` says nothing of the others */
    const vm *live;     /* lanes whose result is used; the others get any value */
    const vf *coord[3]; /* (u, v), (u, v, w) or a direction; integers for a fetch */
    const vf *lod;      /* an integer for a fetch; NULL is level 0 */
    const vf *ddx[3], *ddy[3];
    const vf *reference; /* for shadow samplers, whose result is out[0] */
    int offset[2];       /* in texels */
    vf *out[4];          /* NULL for a channel that is not used */
} gr_lookup;

/* Where the texels of an unfiltered read lie. */
typedef struct point_places {
    vi offset[BATCH_VECTORS];
    vm outside[BATCH_VECTORS];
    uint64_t vectors; /* the set of those that are placed */
    bool all_inside;  /* `outside` is then not filled in */

    /* In a target, the vectors whose texels lie in the pane of their first lane or of one other. */
    bool sorted;
    uint64_t in_two_panes;
    uint8_t other_lane[BATCH_VECTORS];
    vm in_other_pane[BATCH_VECTORS];
} point_places;

typedef struct gr_fetch_memo {
    point_places places;
    vi tile[BATCH_VECTORS];
    const gr_bound_texture *texture; /* the target that the places are for, or NULL */
} gr_fetch_memo;

typedef struct gr_offset_tap {
    int offset[2]; /* from -8 to 7 */
    vf *out[4];
} gr_offset_tap;

/* A set of vectors, or of anything else, is the bits of a uint64_t. */
// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a name
#define EACH_MEMBER(member, set) \
    for (uint64_t member##_left = (set); member##_left; member##_left &= member##_left - 1) \
        for (int member = __builtin_ctzll(member##_left), member##_once = 1; member##_once; member##_once = 0)
// NOLINTEND(bugprone-macro-parentheses)

INLINE uint64_t set_of_first(int count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

#define gr_sample GR_IN_VARIANT(gr_sample)
#define gr_sample_lod GR_IN_VARIANT(gr_sample_lod)
#define gr_sample_grad GR_IN_VARIANT(gr_sample_grad)
#define gr_compare_around GR_IN_VARIANT(gr_compare_around)
#define gr_fetch GR_IN_VARIANT(gr_fetch)
#define gr_fetch_first GR_IN_VARIANT(gr_fetch_first)
#define gr_fetch_again GR_IN_VARIANT(gr_fetch_again)
#define gr_fetch_around GR_IN_VARIANT(gr_fetch_around)
#define gr_fetch_own GR_IN_VARIANT(gr_fetch_own)
#define gr_texture_size GR_IN_VARIANT(gr_texture_size)

/* The LOD comes from the coordinates of each quad's lanes. */
void gr_sample(const gr_bound_texture *texture, const gr_lookup *lookup);
void gr_sample_lod(const gr_bound_texture *texture, const gr_lookup *lookup);
void gr_sample_grad(const gr_bound_texture *texture, const gr_lookup *lookup);
/* Up to 64 lookups of level 0 in a shadow sampler, which are `lookup` but for these fields. */
void gr_compare_around(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_offset_tap *taps,
                       int count);
/* texelFetch. Outside the texture all channels are 0. */
void gr_fetch(const gr_bound_texture *texture, const gr_lookup *lookup);
/* The same, for a fetch whose coordinates are used again, and for those later ones. They have no LOD and no
 * offset, and only vectors that the first had. */
void gr_fetch_first(const gr_bound_texture *texture, const gr_lookup *lookup, gr_fetch_memo *memo);
void gr_fetch_again(const gr_bound_texture *texture, const gr_lookup *lookup, gr_fetch_memo *memo);
/* texelFetch of level 0 at each fragment's own pixel plus lookup->offset, for the vectors of places
 * from `first`. It takes no coordinates. */
void gr_fetch_own(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_places *places,
                  int first);
/* Several of those for a whole batch, at different offsets from -1 to 1. */
void gr_fetch_around(const gr_bound_texture *texture, const gr_lookup *lookup, const gr_offset_tap *taps,
                     int count, const gr_places *places);
void gr_texture_size(int32_t size[3], const gr_bound_texture *texture, int level);

#endif
