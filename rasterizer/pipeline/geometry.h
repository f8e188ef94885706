/* The stages that take a chunk from indices to bins. They run in FLOAT_NEAREST. */
#ifndef GR_PIPELINE_GEOMETRY_H
#define GR_PIPELINE_GEOMETRY_H

#include "rasterizer/lanes/reciprocal.h"
#include "rasterizer/pipeline/bins.h"

typedef struct gr_geometry {
    const gr_pass_plan *pass;
    const gr_chunk *chunk;
    const gr_draw_plan *draw;
    gr_worker *worker;
    int variant;

    int vertex_count;
    size_t vertices; /* where the chunk's records start in worker->vertices */
    bool needs_clipping;

    int count;          /* primitives */
    int32_t *corners;   /* three per primitive, as in gr_primitive_ref, with LANE_SLACK primitives spare */
    const int32_t *ids; /* each one's position before clipping; NULL if nothing was clipped */
} gr_geometry;

/* The planes that cut primitives, in order. An outcode has a bit for each that a vertex is beyond.
 * The GPU cuts nothing at the sides. Our side planes lie so far out that they only keep coordinates
 * finite, and remove what is behind the eye when depth clamp turns the first two off. */
enum { PLANE_NEAR, PLANE_FAR, PLANE_LEFT, PLANE_RIGHT, PLANE_BOTTOM, PLANE_TOP, PLANE_COUNT };
enum { OUTCODE_NOT_FINITE = 1 << PLANE_COUNT, OUTCODE_AT_EYE = 2 << PLANE_COUNT };
#define GUARD_BAND 0x1p20F /* in half viewports */

/* Negative outside. For scalars and for lanes. */
#define PLANE_DISTANCE(clip, plane) \
    ((plane) == PLANE_NEAR ? (clip)[2] \
     : (plane) == PLANE_FAR \
         ? (clip)[3] - (clip)[2] \
         : (clip)[3] * GUARD_BAND + (clip)[(plane) / 2 - 1] * ((plane) % 2 ? -1.0F : 1.0F))

/* The perspective divide, the viewport and snapping to the nearest subpixel. */
INLINE void project(vf screen[4], const vf clip[4], const gr_draw_plan *draw)
{
    vf inverse_w = rcp(clip[3]);
    for (int axis = 0; axis < 2; axis++) {
        vf pixels = clip[axis] * draw->scale[axis] * inverse_w + draw->centre[axis];
        screen[axis] = rint_f(pixels * (float)SUBPIXELS) + 0.0F; /* never -0 */
    }
    vf depth = select_f(eq_f(clip[2], clip[3]), splat_f(1), clip[2] * inverse_w);
    const gr_depth_range *range = &draw->state->depth_range;
    screen[VERTEX_Z] = range->enabled ? depth * (range->max - range->min) + range->min : depth;
    screen[VERTEX_INVERSE_W] = inverse_w;
}

#define gr_assemble GR_IN_VARIANT(gr_assemble)
#define gr_shade_vertices GR_IN_VARIANT(gr_shade_vertices)
#define gr_clip GR_IN_VARIANT(gr_clip)
#define gr_bin_chunk GR_IN_VARIANT(gr_bin_chunk)

/* Each returns false if memory ran out. */
bool gr_assemble(gr_geometry *g);
bool gr_shade_vertices(gr_geometry *g);
bool gr_clip(gr_geometry *g);
bool gr_bin_chunk(const gr_pass_plan *pass, const gr_chunk *chunk, gr_worker *worker, int variant);

#endif
