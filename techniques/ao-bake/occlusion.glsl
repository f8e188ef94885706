// Baked ambient occlusion. gr_offer_occlusion sets what this declares.

uniform sampler2D occlusion_map;
attribute vec2 in_occlusion_uv;
varying vec2 occlusion_uv;

// For the vertex stage.
void pass_occlusion_uv()
{
    occlusion_uv = in_occlusion_uv;
}

// 1 is open. The map has no mips, which would mix its charts.
float baked_occlusion()
{
    return textureLod(occlusion_map, occlusion_uv, 0.0).r;
}
