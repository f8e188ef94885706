#include "source.glsl"

uniform sampler2D tex;

void fragment()
{
    vec4 s = own_texel();
    color = textureLodOffset(tex, s.xy, s.w, ivec2(2, -3));
}
