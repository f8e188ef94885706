// The fragment's own texel, plus the attribute.
uniform sampler2D image;
flat varying vec4 v;
#include "plain_vertex.glsl"

out vec4 color;

void fragment()
{
    color = texelFetch(image, ivec2(gl_FragCoord.xy), 0) + v;
}
