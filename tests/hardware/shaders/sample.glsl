// Samples `tex` at COORDINATES of the source: variant 0 with its LOD, and 1 with an implicit one.
#include "source.glsl"

option int variant;

void fragment()
{
    vec4 s = own_texel();
    if (variant == 0)
        color = textureLod(tex, s.COORDINATES, s.w);
    else
        color = texture(tex, s.COORDINATES);
}
