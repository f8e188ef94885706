// A caster's linear depth along the light, whatever the projection does to x and y.
#include "techniques/shared/mesh.glsl"
#include "techniques/shared/shadow_bias.glsl"

uniform vec4 depth_plane;

varying float linear_depth;

void vertex()
{
    transform_vertex();
    linear_depth = dot(depth_plane, vec4(view_position, 1.0));
}

void fragment()
{
    gl_FragDepth = with_bias(linear_depth);
}
