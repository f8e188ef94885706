// A particle as the camera sees it.
#include "techniques/particle-lighting/scatter.glsl"
#include "techniques/particle-lighting/sprite.glsl"

flat varying float optical_depth; // through the middle

void vertex()
{
    scatter_vertex(place_sprite(), in_albedo);
    optical_depth = volume_sigma * in_density * 2.0 * in_radius;
}

void fragment()
{
    float sprite_alpha = sprite_texel().r;
    if (sprite_alpha == 0.0)
        discard;
    float alpha = 1.0 - exp(-optical_depth * sprite_alpha);
    color = scatter(alpha);
}
