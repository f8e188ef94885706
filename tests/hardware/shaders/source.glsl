// What the programs that read the `source` image share.
uniform sampler2D source;
attribute vec4 position;
out vec4 color;

void vertex()
{
    gl_Position = position;
}

vec4 own_texel()
{
    return texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}
