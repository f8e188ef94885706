// Texel i holds the clip position of point i, and then its color.
uniform sampler2D points;
flat varying vec4 v;
out vec4 color;

void vertex()
{
    gl_Position = vec4(texelFetch(points, ivec2(gl_VertexID, 0), 0).xy, 0.0, 1.0);
    v = textureLod(points, vec2((float(gl_VertexID) + 0.5) / float(textureSize(points, 0).x), 0.5), 0.0);
}

void fragment()
{
    color = v;
}
