// Copies linear light to the back buffer, whose format clamps it and encodes it as sRGB.
#include "techniques/shared/fullscreen.glsl"

uniform sampler2D source;
out vec4 color;

void fragment()
{
    vec3 radiance = OWN_TEXEL(source).rgb;
    color = vec4(radiance, 1.0);
}
