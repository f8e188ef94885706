// What edges are found in: the view-space normal and linear depth, each from 0 to 1.
#include "techniques/shared/mesh.glsl"

out vec4 normal_and_depth;

void vertex()
{
    transform_vertex();
}

void fragment()
{
    vec3 N = visible_normal();
    float d = -view_position.z;
    float linear_depth = (d - near_distance) * (1.0 / (far_distance - near_distance));
    normal_and_depth = vec4(0.5 + 0.5 * N, linear_depth);
}
