#include "source.glsl"

uniform sampler2D tex;

void fragment()
{
    vec4 s = own_texel();
    color = textureGrad(tex, gl_FragCoord.xy * 0.0371, s.xy, s.zw);
}
