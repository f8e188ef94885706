#include "source.glsl"

void fragment()
{
    color = gl_FragCoord;
}
