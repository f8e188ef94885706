// The viewpoint of a draw. gr_draw_object and gr_draw_fullscreen set whichever of these a shader uses.

uniform mat4 projection;
uniform mat4 world_to_view;
uniform mat4 view_to_world;
uniform float near_distance;
uniform float far_distance;
uniform vec2 ray_scale;  // (1 / sx, 1 / sy) of a perspective projection
uniform vec2 pixel_size; // 1 / the size of the pass's targets

vec2 pixel_to_ndc(vec2 pixel)
{
    vec2 screen_uv = pixel * pixel_size;
    return vec2(2.0 * screen_uv.x - 1.0, 1.0 - 2.0 * screen_uv.y);
}

// The view-space point that a pixel sees at view depth 1.
vec3 pixel_ray(vec2 pixel)
{
    return vec3(pixel_to_ndc(pixel) * ray_scale, -1.0);
}
