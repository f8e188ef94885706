attribute vec4 position;
attribute vec2 shift;
flat varying vec4 v;
out vec4 color;

void vertex()
{
    gl_Position = position + vec4(shift, 0.0, 0.0);
    v = vec4(float(gl_VertexID), float(gl_InstanceID), 1.0, 1.0);
}

void fragment()
{
    color = v;
}
