uniform mat4 view_projection;
uniform vec4 surface;
uniform sampler2D albedo_map;

attribute vec3 position;
attribute vec3 normal;
attribute vec2 texcoord;
varying vec3 world_normal;
varying vec2 uv;
varying float eye_distance;

out vec4 albedo;
out vec4 packed_normal;
out vec4 material;
out float view_depth;

void vertex()
{
    vec4 clip = view_projection * vec4(position, 1.0);
    gl_Position = clip;
    world_normal = normal;
    uv = texcoord;
    eye_distance = clip.w;
}

void fragment()
{
    vec4 texel = texture(albedo_map, uv);
    albedo = texel;
    packed_normal = vec4(normalize(world_normal), 0.0);
    material = vec4(surface.x * texel.g, surface.yzw);
    view_depth = eye_distance;
}
