// Shows one thing that OpenGL's conventions could get wrong.
option int shown; // 0: the first vertex's colour, 1: position and facing, 2: the texture
uniform float gain;
uniform mat3 shuffle;
uniform sampler2D source;

attribute vec4 position;
attribute vec4 tint;
flat varying vec4 first_tint;
out vec4 color;

void vertex()
{
    gl_Position = position;
    first_tint = tint;
}

void fragment()
{
    if (shown == 0)
        color = vec4(shuffle * first_tint.rgb * gain, first_tint.a);
    else if (shown == 1)
        color = vec4(gl_FragCoord.xy / 32.0, gl_FragCoord.z, gl_FrontFacing ? 1.0 : 0.0);
    else
        color = textureLod(source, gl_FragCoord.xy / 8.0 - 1.5, 0.0);
}
