// The water's surface: what is under it and what it mirrors, mixed by Schlick's Fresnel term.
#include "techniques/shared/mesh.glsl"

const float TURN = 6.28318531;
const float WAVE_SLOPE = 0.25;

uniform sampler2D refraction;
uniform sampler2D reflection;
uniform vec3 water_normal; // on the camera's side
uniform float distortion;
uniform vec4 waves[4];         // each one's phase, in turns, as a function of the view-space point
uniform vec2 wave_headings[4]; // along the water

out vec4 color;

void vertex()
{
    transform_vertex();
}

// In the water's own frame, where +z is its normal.
vec3 ripple_normal_at(vec3 p)
{
    vec2 slope = vec2(0.0);
    for (int i = 0; i < 4; i++) {
        // A GPU's sine is accurate only from -pi to pi.
        float phase = fract(dot(waves[i], vec4(p, 1.0))) - 0.5;
        slope += wave_headings[i] * (WAVE_SLOPE * sin(TURN * phase));
    }
    return normalize(vec3(-slope, 1.0));
}

void fragment()
{
    vec3 ripple_normal = ripple_normal_at(view_position);
    vec2 screen_uv = gl_FragCoord.xy * pixel_size + distortion * ripple_normal.xy;
    vec3 refracted = textureLod(refraction, screen_uv, 0.0).rgb;
    vec3 reflected = textureLod(reflection, screen_uv, 0.0).rgb;

    float grazing = 1.0 - saturate(dot(water_normal, -normalize(view_position)));
    float F = 0.02 + 0.98 * (grazing * grazing) * (grazing * grazing) * grazing;
    color = vec4(mix(refracted, reflected, F), 1.0);
}
