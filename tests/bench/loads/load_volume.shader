// The shadow volume of a floating tile: a box, sheared along the light.
uniform mat4 view_projection;
attribute vec3 tile; // x and z of its centre, and half its side

void vertex()
{
    vec3 corner = vec3(float(gl_VertexID & 1), float((gl_VertexID >> 1) & 1), float(gl_VertexID >> 2));
    vec2 top = tile.xy + (corner.xz * 2.0 - 1.0) * tile.z;
    vec3 position = vec3(top.x, 3.0, top.y) + vec3(3.0, -6.0, -2.0) * (1.0 - corner.y);
    gl_Position = view_projection * vec4(position, 1.0);
}
