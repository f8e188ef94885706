/* Vertex colours. Our vertices have none, so each triangle gets a square block of a texture, with its corners
 * on three of the block's. Texels beyond its long edge continue its colours, so a bilinear read is linear.
 * They are clamped, though, and the error from that falls as blocks grow. */
#include "scenes/files/obj.h"

enum { WANTED_TEXELS = 1024, LARGEST_BLOCK = 32 };

typedef struct blocks {
    const gr_mesh *mesh;
    const gr_vec3 *colors;
    uint32_t side, size; /* blocks across the texture, and texels across a block */
} blocks;

static gr_dvec4 paint_block(const void *user, double u, double v)
{
    const blocks *b = user;
    uint32_t x = (uint32_t)(u * b->size * b->side), y = (uint32_t)(v * b->size * b->side);
    uint32_t first = 3 * (y / b->size * b->side + x / b->size);
    gr_dvec3 c[3] = {0};
    for (uint32_t k = 0; k < 3 && first < b->mesh->index_count; k++)
        c[k] = gr_to_dvec3(b->colors[b->mesh->indices[first + k]]);
    gr_dvec3 across = gr_mix(c[0], c[1], x % b->size / (b->size - 1.0));
    return gr_with_w(gr_along(across, gr_sub(c[2], c[0]), y % b->size / (b->size - 1.0)), 1);
}

void gr_paint_vertices(gr_scene *scene, gr_mesh *mesh, gr_material *material, const gr_vec3 *colors)
{
    blocks b = {mesh, colors, (uint32_t)ceil(sqrt(mesh->index_count / 3.0))};
    b.size = (uint32_t)gr_clamp(WANTED_TEXELS / fmax(b.side, 1), 2, LARGEST_BLOCK);
    int texels = (int)(b.side * b.size);
    const gr_map *map = gr_paint_map(scene, "vertex-colors", texels, texels, paint_block, &b);
    gr_vertex *corners = gr_scene_alloc(scene, mesh->index_count, sizeof *corners);
    if (!map || !corners)
        return;
    scene->maps[map->index]->levels = 1; /* a smaller level would mix triangles that are far apart */
    material->albedo_map = map;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t x = i / 3 % b.side * b.size + (i % 3 == 1) * (b.size - 1);
        uint32_t y = i / 3 / b.side * b.size + (i % 3 == 2) * (b.size - 1);
        corners[i] = mesh->vertices[mesh->indices[i]];
        corners[i].uv = (gr_vec2){(float)((x + 0.5) / texels), (float)((y + 0.5) / texels)};
        mesh->indices[i] = i;
    }
    mesh->vertices = corners;
    mesh->vertex_count = mesh->index_count;
}
