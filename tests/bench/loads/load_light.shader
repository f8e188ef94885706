// One Blinn-Phong point light over the whole G-buffer.
#include "screen.glsl"

uniform sampler2D albedo_target;
uniform sampler2D normal_target;
uniform sampler2D material_target;
uniform sampler2D depth_target;
uniform mat4 screen_to_ray; // to a world-space step of one unit of view depth
uniform vec3 light_from_eye;
uniform vec3 light_color;

varying vec3 ray;
out vec4 color;

void vertex()
{
    cover_screen();
    ray = (screen_to_ray * vec4(screen, -1.0, 0.0)).xyz;
}

void fragment()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 albedo = texelFetch(albedo_target, pixel, 0).rgb;
    vec3 normal = texelFetch(normal_target, pixel, 0).xyz;
    vec2 material = texelFetch(material_target, pixel, 0).xy;
    vec3 point = ray * texelFetch(depth_target, pixel, 0).x;

    vec3 to_light = light_from_eye - point;
    float distance_squared = dot(to_light, to_light);
    vec3 light = to_light * inversesqrt(distance_squared);
    vec3 halfway = normalize(light - normalize(point));
    float diffuse = max(dot(normal, light), 0.0);
    float specular = material.x * pow(max(dot(normal, halfway), 0.001), 255.0 * material.y);
    color = vec4(light_color * (albedo + specular) * (diffuse / (1.0 + distance_squared)), 0.0);
}
