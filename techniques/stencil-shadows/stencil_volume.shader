// A shadow volume, which changes only stencil.
#include "techniques/shared/mesh.glsl"

uniform vec4 model_light; // in the caster's space: (position, 1) or (direction toward the light, 0)

attribute vec4 in_corner; // w is 0 if the corner is to be sent to infinity

void vertex()
{
    // The same expression as in transform_vertex(), so that the near cap has the caster's very depth.
    vec4 on_caster = model_view_projection * vec4(in_corner.xyz, 1.0);

    vec3 away = model_light.w * in_corner.xyz - model_light.xyz;
    // In one combined matrix, the z and w rows would round apart, and the far plane would cut the far cap.
    vec3 view_away = (model_view * vec4(away, 0.0)).xyz;
    vec4 at_infinity = projection * vec4(view_away, 0.0);
    gl_Position = in_corner.w > 0.5 ? on_caster : at_infinity;
}
