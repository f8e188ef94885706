// Darkens whatever passes the stencil test.
#include "screen.glsl"

out vec4 color;

void vertex()
{
    cover_screen();
}

void fragment()
{
    color = vec4(0.0, 0.0, 0.1, 1.0);
}
