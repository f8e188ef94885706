// A ribbon as the light sees it: it has no thickness, and adds its opacity as density.
#include "techniques/particle-lighting/volume_write.glsl"
#include "techniques/shared/material.glsl"

varying vec3 in_shadow_map;

void vertex()
{
    transform_vertex();
    in_shadow_map = (shadow_matrix * vec4(view_position, 1.0)).xyz;
}

void fragment()
{
    float density = material_color(uv).a;
    float z = -view_position.z * (1.0 / far_distance);
    float z_o = opaque_depth(in_shadow_map, z);
    if (density <= 0.0 || z >= z_o)
        discard;
    entry_exit_density = encode_run(z, z, density);
}
