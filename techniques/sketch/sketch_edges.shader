// Ink is the squared magnitude of the Sobel gradient, summed over all four channels.

uniform vec4 weights;

float apply_kernel(vec4 taps[9])
{
    vec4 Gx = (taps[2] - taps[0]) + 2.0 * (taps[5] - taps[3]) + (taps[8] - taps[6]);
    vec4 Gy = (taps[6] - taps[0]) + 2.0 * (taps[7] - taps[1]) + (taps[8] - taps[2]);
    vec4 squared_gradient = Gx * Gx + Gy * Gy;
    float ink = saturate(dot(weights, squared_gradient));
    return 1.0 - ink;
}

#include "techniques/sketch/neighbors.glsl"
