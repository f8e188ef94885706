uniform sampler3D tex;
#define COORDINATES xyz
#include "sample.glsl"
