// A scene object's material, as gr_draw_object supplies it, and the surface that it makes.
#include "techniques/shared/lighting.glsl"
#include "techniques/shared/mesh.glsl"

struct Material {
    vec3 albedo;
    float opacity;
    float specular;
    float power;
    float emissive;
    float height_scale;
    vec3 transmittance;
    vec3 extinction;
};

uniform Material material;
option bool has_albedo_map;
uniform sampler2D albedo_map; // trilinear and repeating; white if the material has none
uniform sampler2D height_map; // likewise

// Albedo and opacity. Like texture(), this must be reached by all four fragments of a quad.
vec4 material_color(vec2 at)
{
    vec4 base_color = vec4(material.albedo, material.opacity);
    if (has_albedo_map)
        base_color *= texture(albedo_map, at);
    return base_color;
}

// The fragment's surface, after transform_vertex().
Surface material_surface(vec3 albedo)
{
    vec3 N = visible_normal();
    return Surface(view_position, N, albedo, material.specular, material.power, material.emissive, 1.0);
}
