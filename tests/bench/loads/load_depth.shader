uniform mat4 view_projection;
attribute vec3 position;

void vertex()
{
    gl_Position = view_projection * vec4(position, 1.0);
}
