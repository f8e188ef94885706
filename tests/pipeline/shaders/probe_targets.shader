flat varying vec4 v;
#include "plain_vertex.glsl"

out vec4 color0;
out vec4 color1;
out vec4 color2;
out vec4 color3;
out vec4 color4;
out vec4 color5;
out vec4 color6;
out vec4 color7;

void fragment()
{
    color0 = v;
    color1 = v + 1.0;
    color2 = v + 2.0;
    color3 = v + 3.0;
    color4 = v + 4.0;
    color5 = v + 5.0;
    color6 = v + 6.0;
    color7 = v + 7.0;
}
