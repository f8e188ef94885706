// Passes a clip position and one attribute on, through a varying `v` that the including shader declares.
attribute vec4 position;
attribute vec4 value;

void vertex()
{
    gl_Position = position;
    v = value;
}
