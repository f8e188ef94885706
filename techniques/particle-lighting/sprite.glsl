// A particle as a quad that faces the viewpoint.
#include "techniques/shared/camera.glsl"

uniform sampler2D sprite; // R: alpha; G: half chord, in radii

attribute vec3 in_center;
attribute float in_radius;
attribute vec3 in_albedo;
attribute float in_density;
attribute vec2 in_spin;

varying vec2 corner; // from -1 to 1

// Returns the vertex in view space.
vec3 place_sprite()
{
    corner = vec2((gl_VertexID & 1) == 0 ? -1.0 : 1.0, (gl_VertexID & 2) == 0 ? -1.0 : 1.0);
    vec2 turned = corner.x * in_spin + corner.y * vec2(-in_spin.y, in_spin.x);
    vec3 p = (world_to_view * vec4(in_center, 1.0)).xyz + vec3(in_radius * turned, 0.0);
    gl_Position = projection * vec4(p, 1.0);
    return p;
}

vec2 sprite_texel()
{
    return textureLod(sprite, 0.5 + 0.5 * corner, 0.0).rg;
}
