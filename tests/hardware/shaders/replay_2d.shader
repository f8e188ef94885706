uniform sampler2D tex;
#define COORDINATES xy
#include "sample.glsl"
