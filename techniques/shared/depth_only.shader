// An object's depth, with no colour.
#include "techniques/shared/mesh.glsl"

void vertex()
{
    transform_vertex();
}
