// Shows a target of any size, so that two renderers' results can be compared.
#include "screen.glsl"

uniform sampler2D source;
uniform mat4 weights;
out vec4 color;

void vertex()
{
    cover_screen();
}

void fragment()
{
    // Off the centre, so that no sample falls on a border between texels.
    vec2 uv = screen * vec2(0.5, -0.5) + vec2(0.50001, 0.50001);
    color = vec4((weights * textureLod(source, uv, 0.0)).rgb, 1.0);
}
