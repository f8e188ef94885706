// Sums 1 / (x - pole + i) for i below `terms`, times `gain`, where x is the pixel's column.
#include "techniques/shared/fullscreen.glsl"

uniform float pole;
uniform float gain;
uniform int terms;
out vec4 color;

float reciprocal(float d)
{
    return 1.0 / d;
}

void fragment()
{
    float x = floor(gl_FragCoord.x);
    float sum = 0.0;
    for (int i = 0; i < terms; i++)
        sum += reciprocal(x - pole + float(i));
    if (gl_FragCoord.y > 4.0) {
        float lower = sqrt(x + gain);
        sum += 0.0 * lower;
    }
    color = vec4(sum * gain, 0.0, 0.0, 1.0);
}
