// The 3x3 texels around a full-screen pass's own pixel. Before including this, a shader defines
//
//     float apply_kernel(vec4 taps[9])
//
// which gets them row by row from the top left, and returns the pixel's grey.
#include "techniques/shared/fullscreen.glsl"

uniform sampler2D source;
out vec4 color;

#define FETCHED(x, y) texelFetchOffset(source, ivec2(gl_FragCoord.xy), 0, ivec2(x, y))
#define SAMPLED(x, y) textureLodOffset(source, gl_FragCoord.xy * pixel_size, 0.0, ivec2(x, y))
#define ALL_NINE(TAP) vec4[](TAP(-1, -1), TAP(0, -1), TAP(1, -1), TAP(-1, 0), TAP(0, 0), TAP(1, 0), \
                             TAP(-1, 1), TAP(0, 1), TAP(1, 1))

void fragment()
{
    // Only the border needs the sampler, which clamps.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 to_border = min(pixel, textureSize(source, 0) - 1 - pixel);
    float paper;
    if (min(to_border.x, to_border.y) > 0)
        paper = apply_kernel(ALL_NINE(FETCHED));
    else
        paper = apply_kernel(ALL_NINE(SAMPLED));
    color = vec4(vec3(paper), 1.0);
}
