flat varying vec4 v;
#include "value.glsl"
