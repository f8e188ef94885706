// Single scattering under uniform light: T scene + (1 - T) albedo light. T differs by channel, so one draw
// multiplies the picture by it, and a second adds the scattered light.
#include "techniques/shared/fullscreen.glsl"
#include "techniques/thickness/thickness.glsl"

uniform sampler2D thickness_sums;
uniform vec3 sigma;
uniform vec3 scattered; // albedo times light
option bool adding;
out vec4 color;

void fragment()
{
    float s = thickness_from(OWN_TEXEL(thickness_sums).rg);
    if (s == 0.0)
        discard;
    vec3 T = exp(-sigma * s);
    color = vec4(adding ? (1.0 - T) * scattered : T, 1.0);
}
