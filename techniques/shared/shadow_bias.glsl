// The rasterizer's depth bias, for a shader that stores a depth of its own.

const float DEPTH_UNIT = 1.0 / 8388608.0; // r of a 24-bit buffer: 2^-23

uniform float bias_units;
uniform float bias_slope;

// Like dFdx, these must be reached by all four fragments of a quad.
float depth_slope(float z)
{
    return max(abs(dFdx(z)), abs(dFdy(z)));
}

float with_bias(float z)
{
    float slope = depth_slope(z);
    float bias = bias_units * DEPTH_UNIT + bias_slope * slope;
    return saturate(z + bias);
}
