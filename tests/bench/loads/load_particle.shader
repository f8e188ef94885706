// A sphere of smoke. Blending keeps the nearest entry and the farthest exit, and sums the density.
uniform vec2 half_size; // in clip space

attribute vec4 particle; // clip x and y, depth, density
varying vec2 offset;
flat varying vec2 depth_and_density;
out vec4 color;

void vertex()
{
    offset = vec2(float(gl_VertexID & 1), float(gl_VertexID >> 1)) * 2.0 - 1.0;
    depth_and_density = particle.zw;
    gl_Position = vec4(particle.xy + offset * half_size, 0.5, 1.0);
}

void fragment()
{
    float chord = max(1.0 - dot(offset, offset), 0.0);
    float depth = depth_and_density.x;
    color = vec4(depth - 0.05 * chord, 1.0 - depth - 0.05 * chord, 1.0 - chord, depth_and_density.y * chord);
}
