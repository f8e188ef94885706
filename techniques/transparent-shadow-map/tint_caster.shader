// A caster's colour in the map: the transmittance of glass, or white for what is opaque.
#include "techniques/shared/material.glsl"

option bool opaque;

out vec4 tint;

void vertex()
{
    transform_vertex();
}

void fragment()
{
    tint = vec4(opaque ? vec3(1.0) : material.transmittance, 1.0);
}
