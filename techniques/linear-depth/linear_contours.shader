// Shows linear depth on the lit picture, as a hue and as evenly spaced lines.
#include "techniques/shared/fullscreen.glsl"

uniform sampler2D radiance;
uniform sampler2D linear_depths;
uniform float contours;
out vec4 color;

vec3 depth_hue(float stored)
{
    vec3 hue = mix(vec3(1.0, 0.55, 0.12), vec3(0.95, 0.2, 0.25), saturate(5.0 * stored - 0.6));
    hue = mix(hue, vec3(0.35, 0.25, 0.9), saturate(4.0 * stored - 1.2));
    return mix(hue, vec3(0.08, 0.6, 0.8), saturate(3.0 * stored - 1.6));
}

void fragment()
{
    vec3 lit = OWN_TEXEL(radiance).rgb;
    float stored = OWN_TEXEL(linear_depths).r;
    vec3 shown = lit;
    if (contours > 0.0 && stored < 1.0) {
        float from_line = abs(fract(stored * contours) - 0.5);
        // Lines widen with depth, to stay visible as they crowd together.
        float line = 1.0 - smoothstep(0.0, 0.02 + 0.2 * stored, from_line);
        vec3 hue = depth_hue(stored);
        shown = lit * hue + line * (0.2 + 0.6 * hue);
    }
    color = vec4(shown, 1.0);
}
