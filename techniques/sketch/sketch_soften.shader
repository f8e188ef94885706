// The kernel [1 2 1] x [1 2 1] / 16.
#include "techniques/sketch/neighbors.glsl"

out vec4 color;

void fragment()
{
    vec4 taps[9];
    read_neighbors(taps);
    float corners = taps[0].r + taps[2].r + taps[6].r + taps[8].r;
    float sides = taps[1].r + taps[3].r + taps[5].r + taps[7].r;
    float paper = (corners + 2.0 * sides + 4.0 * taps[4].r) * (1.0 / 16.0);
    color = vec4(vec3(paper), 1.0);
}
