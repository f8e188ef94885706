// The same model at every pixel, for comparison.
#include "techniques/forward-fixed-function/fixed_function.glsl"

void vertex()
{
    transform_vertex();
}

void fragment()
{
    vec3 diffuse;
    vec3 specular;
    sum_lights(view_position, visible_normal(), diffuse, specular);
    write_pixel(diffuse, specular);
}
