// A particle as the light sees it.
#include "techniques/particle-lighting/sprite.glsl"
#include "techniques/particle-lighting/volume_write.glsl"

const int SPHERE = 0;
const int FLAT = 1;
const int TEXTURE = 2;

option int depth_offset;

// The projection is orthographic.
noperspective varying vec3 in_shadow_map;
flat varying float z;
flat varying float radius;
flat varying float particle_density;

void vertex()
{
    vec3 p = place_sprite();
    in_shadow_map = (shadow_matrix * vec4(p, 1.0)).xyz;
    z = -p.z * (1.0 / far_distance);
    radius = in_radius;
    particle_density = in_density;
}

void fragment()
{
    float rho_squared = dot(corner, corner);
    if (rho_squared >= 1.0)
        discard;
    float z_o = opaque_depth(in_shadow_map, z);
    float z_entry = z;
    float z_exit = z;
    float world_length;
    if (depth_offset == FLAT) {
        world_length = z < z_o ? 2.0 * radius * sprite_texel().r : 0.0;
    } else {
        float h = radius * (depth_offset == SPHERE ? sqrt(max(1.0 - rho_squared, 0.0)) : sprite_texel().g);
        z_entry = max(z - h * (1.0 / far_distance), 0.0);
        z_exit = min(z + h * (1.0 / far_distance), z_o);
        world_length = (z_exit - z_entry) * far_distance;
    }
    float density = particle_density * world_length;
    if (density <= 0.0)
        discard;
    entry_exit_density = encode_run(z_entry, z_exit, density);
}
