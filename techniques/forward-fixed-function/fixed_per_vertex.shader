// Gouraud shading: the vertices are lit, and their two colours are interpolated.
#include "techniques/forward-fixed-function/fixed_function.glsl"

varying vec3 vertex_diffuse;
varying vec3 vertex_specular;

void vertex()
{
    transform_vertex();
    vec3 diffuse;
    vec3 specular;
    sum_lights(view_position, side * view_normal, diffuse, specular);
    vertex_diffuse = diffuse;
    vertex_specular = specular;
}

void fragment()
{
    write_pixel(vertex_diffuse, vertex_specular);
}
