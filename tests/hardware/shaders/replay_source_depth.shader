#include "source.glsl"

void fragment()
{
    color = vec4(0.0);
    gl_FragDepth = own_texel().x;
}
