flat varying vec4 v;
#include "plain_vertex.glsl"

out vec4 color;

void fragment()
{
    color = vec4(gl_FragCoord.xyz, gl_FrontFacing ? 1.0 : -1.0);
}
