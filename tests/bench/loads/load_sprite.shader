uniform vec4 placement; // clip x, y and z, and half the width
uniform vec4 tint;
out vec4 color;

void vertex()
{
    vec2 corner = vec2(float(gl_VertexID & 1), float(gl_VertexID >> 1)) * 2.0 - 1.0;
    gl_Position = vec4(placement.xy + corner * vec2(1.0, 1.78) * placement.w, placement.z, 1.0);
}

void fragment()
{
    color = tint;
}
