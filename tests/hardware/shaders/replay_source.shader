#include "source.glsl"

void fragment()
{
    color = own_texel();
}
