#include "source.glsl"

uniform sampler2DShadow tex;

void fragment()
{
    color = vec4(texture(tex, own_texel().xyz));
}
