uniform samplerCube tex;
#define COORDINATES xyz
#include "sample.glsl"
