varying vec4 v;
#include "plain_vertex.glsl"

uniform sampler2D image;
uniform sampler3D volume;
uniform samplerCube cube;
out vec4 color;

void fragment()
{
    color = vec4(texture(image, v.xy).x, textureLod(volume, v.xyz, v.w).x, textureLod(cube, v.xyz, v.w).x, 1.0);
}
