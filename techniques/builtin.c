#include "techniques/builtin.h"

const gr_technique *const *gr_builtin_techniques(void)
{
    static const gr_technique *const techniques[] = {
        &gr_technique_infinite_far_plane,
        &gr_technique_oblique_clip,
        &gr_technique_projection_depth_offset,
        &gr_technique_linear_depth,
        &gr_technique_thickness,
        &gr_technique_particle_lighting,
        &gr_technique_relief,
        &gr_technique_ambient_aperture,
        &gr_technique_horizon_map,
        &gr_technique_ao_bake,
        &gr_technique_deferred,
        &gr_technique_forward_fixed_function,
        &gr_technique_forward_transparency,
        &gr_technique_hdr_post,
        &gr_technique_shadow_map,
        &gr_technique_warped_shadow_map,
        &gr_technique_transparent_shadow_map,
        &gr_technique_stencil_shadows,
        &gr_technique_noise_sky,
        &gr_technique_sketch,
        &gr_technique_showcase,
        NULL,
    };
    return techniques;
}
