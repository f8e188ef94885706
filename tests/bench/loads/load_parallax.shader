// Parallax occlusion on a floor that fills the view: a 32-step search, then one secant step.
#include "screen.glsl"

uniform sampler2D height_map;
uniform sampler2D albedo_map;
out vec4 color;

const int STEPS = 32;
const float STEP_HEIGHT = 1.0 / 32.0;

void vertex()
{
    cover_screen();
}

void fragment()
{
    vec3 ray = vec3(screen.x * 0.74, 0.6 + 0.33 * screen.y, 0.8 - 0.25 * screen.y);
    vec2 slope = ray.xy / ray.z;
    vec2 uv = slope * 1.5;
    vec2 stride = slope * (0.08 * STEP_HEIGHT);

    vec2 at = uv;
    float level = 1.0;
    float above = 0.0;
    float gap = 1.0;
    for (int i = 0; i < STEPS; i++) {
        above = gap;
        gap = level - textureLod(height_map, at, 0.0).x;
        if (gap <= 0.0)
            break;
        at += stride;
        level -= STEP_HEIGHT;
    }
    float back = gap < 0.0 ? gap / (gap - above) : 0.0;
    vec3 albedo = textureGrad(albedo_map, at - stride * back, dFdx(uv), dFdy(uv)).rgb;
    color = vec4(albedo * (0.5 + 2.0 * (level + back * STEP_HEIGHT)), 1.0);
}
