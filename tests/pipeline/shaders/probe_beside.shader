// The texels to the left and to the right, plus the attribute.
uniform sampler2D image;
flat varying vec4 v;
#include "plain_vertex.glsl"

out vec4 color;

void fragment()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color = texelFetch(image, pixel - ivec2(1, 0), 0) + texelFetch(image, pixel + ivec2(1, 0), 0) + v;
}
