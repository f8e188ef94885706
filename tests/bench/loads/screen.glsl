// One triangle over the whole target. `screen` runs from -1 to 1, with y up.
varying vec2 screen;

void cover_screen()
{
    screen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(screen, 0.0, 1.0);
}
