// Dunlop's trick: z is multiplied by w, so that the divide leaves linear depth, at the vertices.
#include "techniques/shared/material.glsl"

out vec4 color;

void vertex()
{
    transform_vertex();
    float vertex_depth = gl_Position.z * (1.0 / far_distance);
    gl_Position.z = vertex_depth * gl_Position.w;
}

void fragment()
{
    color = vec4(shade(material_surface(material_color(uv).rgb)), 1.0);
}
