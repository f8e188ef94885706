/* The techniques that come with goldrast. */
#ifndef GR_TECHNIQUES_BUILTIN_H
#define GR_TECHNIQUES_BUILTIN_H

#include "techniques/technique.h"

extern const gr_technique gr_technique_infinite_far_plane;
extern const gr_technique gr_technique_oblique_clip;
extern const gr_technique gr_technique_projection_depth_offset;
extern const gr_technique gr_technique_linear_depth;
extern const gr_technique gr_technique_thickness;
extern const gr_technique gr_technique_particle_lighting;
extern const gr_technique gr_technique_relief;
extern const gr_technique gr_technique_ambient_aperture;
extern const gr_technique gr_technique_horizon_map;
extern const gr_technique gr_technique_ao_bake;
extern const gr_technique gr_technique_deferred;
extern const gr_technique gr_technique_forward_fixed_function;
extern const gr_technique gr_technique_forward_transparency;
extern const gr_technique gr_technique_hdr_post;
extern const gr_technique gr_technique_shadow_map;
extern const gr_technique gr_technique_warped_shadow_map;
extern const gr_technique gr_technique_transparent_shadow_map;
extern const gr_technique gr_technique_stencil_shadows;
extern const gr_technique gr_technique_noise_sky;
extern const gr_technique gr_technique_sketch;
extern const gr_technique gr_technique_showcase;

/* All of them, ending in NULL. */
const gr_technique *const *gr_builtin_techniques(void);

#endif
