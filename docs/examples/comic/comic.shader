#include "techniques/shared/material.glsl"
#include "techniques/shared/shadow.glsl"

uniform float ink_pixels; // 0, except for an outline
option bool hatched;
out vec4 color;

void vertex()
{
    transform_vertex();
    vec2 outward = view_normal.xy * inversesqrt(max(dot(view_normal.xy, view_normal.xy), 1e-4));
    gl_Position.xy += 2.0 * ink_pixels * pixel_size * outward * gl_Position.w;
}

void fragment()
{
    vec3 albedo = material_color(uv).rgb;
    vec3 N = visible_normal();
    vec3 L;
    light_attenuation(lights[0], view_position, L);
    float light = max(dot(N, L), 0.0) * shadow_at(view_position);

    vec2 diagonal = vec2(gl_FragCoord.x + gl_FragCoord.y, gl_FragCoord.x - gl_FragCoord.y);
    vec2 in_cell = fract(diagonal / 6.0 + 0.04) - 0.5;
    float from_center = hatched ? abs(in_cell.x) * 1.6 : length(in_cell);
    float printed = saturate((0.42 - light - from_center) * 5.0 + 0.5);

    float gleam = smoothstep(0.45, 0.55, light * specular_factor(N, L, toward_eye(view_position), material.power));
    vec3 tone = albedo * mix(0.8, 1.2, smoothstep(0.48, 0.52, light)) + gleam * material.specular;
    vec3 shaded = mix(tone, albedo * vec3(0.15, 0.15, 0.35), printed);
    color = vec4(ink_pixels > 0.0 ? vec3(0.01) : shaded, 1.0);
}
