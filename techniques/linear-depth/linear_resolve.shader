// Converts an ordinary depth buffer to linear depth.
#include "techniques/linear-depth/linear_depth.glsl"
#include "techniques/shared/fullscreen.glsl"

uniform sampler2D depth_buffer;
out float stored;

void fragment()
{
    float depth = OWN_TEXEL(depth_buffer).r;
    // n / (1 + depth / A), arranged so that nothing cancels near the far plane.
    float d = near_distance / ((1.0 - depth) + depth * (near_distance / far_distance));
    stored = depth < 1.0 ? linear_depth(d) : 1.0;
}
