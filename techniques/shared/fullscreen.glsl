// The vertex stage of a full-screen pass: one triangle on the far plane, with no diagonal to shade twice.
#include "techniques/shared/camera.glsl"

void vertex()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
}

// The texel under this pixel, in a texture of the target's size.
#define OWN_TEXEL(source) texelFetch(source, ivec2(gl_FragCoord.xy), 0)
