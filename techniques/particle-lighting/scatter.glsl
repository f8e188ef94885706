// Lighting for the camera's view of particles and hair, which scatter evenly in all directions.
#include "techniques/particle-lighting/volume_map.glsl"
#include "techniques/shared/fog.glsl"
#include "techniques/shared/lighting.glsl"
#include "techniques/shared/shadow.glsl"

uniform vec3 sun_color; // `lights` are the others
option bool shadow_per_pixel;

varying vec3 in_volume_map;
varying vec3 steady_color; // all that does not depend on the sun, fog included
varying vec3 sunlit_color; // what full sunlight adds
varying vec3 shadow_source; // per pixel, the view-space point; otherwise x is the vertex's shadow
out vec4 color;

void scatter_vertex(vec3 p, vec3 albedo)
{
    in_volume_map = (volume_matrix * vec4(p, 1.0)).xyz;
    shadow_source = p;
    if (!shadow_per_pixel)
        shadow_source = vec3(shadow_at(p), 0.0, 0.0);
    vec3 steady_light = ambient;
    for (int i = 0; i < light_count; i++) {
        vec3 L;
        steady_light += lights[i].color * light_attenuation(lights[i], p, L);
    }
    float F = fog_factor(p);
    steady_color = mix(fog.color, albedo * steady_light, F);
    sunlit_color = albedo * sun_color * F;
}

// Premultiplied, for the blend ONE, INV_SRC_ALPHA.
vec4 scatter(float alpha)
{
    float shadow = shadow_source.x;
    if (shadow_per_pixel)
        shadow = shadow_at(shadow_source);
    float T = volume_transmittance(in_volume_map);
    vec3 radiance = steady_color + sunlit_color * (T * shadow);
    return vec4(min(radiance, LARGEST_HALF) * alpha, alpha);
}
