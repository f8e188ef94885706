#include "source.glsl"

uniform samplerCubeShadow tex;

void fragment()
{
    color = vec4(texture(tex, own_texel()));
}
