// The 3x3 texels around a full-screen pass's own pixel, row by row from the top left.
#include "techniques/shared/fullscreen.glsl"

uniform sampler2D source;

#define FETCHED(x, y) texelFetchOffset(source, ivec2(gl_FragCoord.xy), 0, ivec2(x, y))
#define SAMPLED(x, y) textureLodOffset(source, gl_FragCoord.xy * pixel_size, 0.0, ivec2(x, y))
#define ALL_NINE(TAP) vec4[](TAP(-1, -1), TAP(0, -1), TAP(1, -1), TAP(-1, 0), TAP(0, 0), TAP(1, 0), \
                             TAP(-1, 1), TAP(0, 1), TAP(1, 1))

void read_neighbors(out vec4 taps[9])
{
    // Only the border needs the sampler, which clamps.
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 to_border = min(pixel, textureSize(source, 0) - 1 - pixel);
    if (min(to_border.x, to_border.y) > 0)
        taps = ALL_NINE(FETCHED);
    else
        taps = ALL_NINE(SAMPLED);
}
