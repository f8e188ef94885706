// Direct3D 9's fixed-function lighting, and its one texture stage.
#include "techniques/shared/material.glsl"

option bool infinite_viewer;
option bool blended;
uniform float side; // -1 when back faces are drawn
out vec4 color;

// The two sums are clamped apart, so that the texture can tint the first and leave the second.
void sum_lights(vec3 p, vec3 N, out vec3 diffuse, out vec3 specular)
{
    vec3 V = infinite_viewer ? vec3(0.0, 0.0, 1.0) : toward_eye(p);
    vec3 diffuse_sum = ambient_and_emitted(material.albedo, 1.0, material.emissive);
    vec3 specular_sum = vec3(0.0);
    for (int i = 0; i < light_count; i++) {
        vec3 L;
        float att = light_attenuation(lights[i], p, L);
        float n_dot_l = dot(N, L);
        if (att > 0.0 && n_dot_l > 0.0) {
            vec3 arriving = lights[i].color * att;
            diffuse_sum += arriving * material.albedo * n_dot_l;
            specular_sum += arriving * (material.specular * specular_factor(N, L, V, material.power));
        }
    }
    diffuse = saturate(diffuse_sum);
    specular = saturate(specular_sum);
}

void write_pixel(vec3 diffuse, vec3 specular)
{
    vec4 texel = vec4(1.0);
    if (has_albedo_map)
        texel = texture(albedo_map, uv);
    vec3 lit = saturate(texel.rgb * diffuse + specular);
    float alpha = blended ? material.opacity * texel.a : 1.0;
    color = vec4(lit * alpha, alpha);
}
