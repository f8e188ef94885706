// Shows the attribute, through a varying `v` that the including shader declares.
attribute vec4 position;
attribute vec4 value;
out vec4 color;

void vertex()
{
    gl_Position = position;
    v = value;
}

void fragment()
{
    color = v;
}
