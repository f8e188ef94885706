/* Warps that spend a shadow map's texels near the camera. Each replaces only the light's matrix. */
#ifndef GR_TECHNIQUES_WARP_H
#define GR_TECHNIQUES_WARP_H

#include "techniques/shared/shadow_fit.h"

/* The values of the axis `warp`. */
typedef enum gr_warp_kind {
    GR_WARP_LISPSM,
    GR_WARP_PSM,
    GR_WARP_PSM_ORIGINAL,
    GR_WARP_TSM,
    GR_WARP_NONE
} gr_warp_kind;

typedef struct gr_warp {
    gr_warp_kind kind;
    double eta_scale; /* lispsm: multiplies the distance to the warp's centre */
    double slide;     /* psm: how far the virtual camera moves back */
    double focus;     /* tsm: the view depth that gets 80% of the map, as a share of the far plane's */
} gr_warp;

/* Warps a planned map. Returns NULL, or the reason for leaving it as it was. */
const char *gr_warp_shadow_map(gr_recorder *rec, gr_shadow_map *map, const gr_warp *warp);

/* The unit axis of the smallest cone from an apex around a body, after a projection. Returns the cosine
 * of its half-angle, which is not positive if no cone narrower than a half-space holds the body. */
double gr_smallest_cone(gr_dvec3 *axis, gr_dvec3 apex, gr_body body, gr_dmat4 projection);

#endif
