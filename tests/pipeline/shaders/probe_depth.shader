flat varying vec4 v;
#include "plain_vertex.glsl"

out vec4 color;

void fragment()
{
    gl_FragDepth = gl_FragCoord.x * v.x;
    color = v;
}
