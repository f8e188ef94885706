/* Vertex colours. Our vertices have none, so each triangle gets a 2x2 block of a texture. Three texels hold
 * its corners' colours and the fourth continues their plane, which makes a bilinear read linear. */
#include "scenes/files/obj.h"

typedef struct blocks {
    const gr_mesh *mesh;
    const gr_vec3 *colors;
    uint32_t side; /* in blocks */
} blocks;

static gr_dvec4 paint_block(const void *user, double u, double v)
{
    const blocks *b = user;
    uint32_t x = (uint32_t)(u * 2 * b->side), y = (uint32_t)(v * 2 * b->side);
    uint32_t first = 3 * (y / 2 * b->side + x / 2), texel = x % 2 + y % 2 * 2;
    gr_dvec3 c[4] = {0};
    for (uint32_t k = 0; k < 3 && first < b->mesh->index_count; k++)
        c[k] = gr_to_dvec3(b->colors[b->mesh->indices[first + k]]);
    c[3] = gr_sub(gr_add(c[1], c[2]), c[0]);
    return gr_with_w(c[texel], 1);
}

void gr_paint_vertices(gr_scene *scene, gr_mesh *mesh, gr_material *material, const gr_vec3 *colors)
{
    blocks b = {mesh, colors, (uint32_t)ceil(sqrt(mesh->index_count / 3.0))};
    const gr_map *map =
        gr_paint_map(scene, "vertex-colors", 2 * (int)b.side, 2 * (int)b.side, paint_block, &b);
    gr_vertex *corners = gr_scene_alloc(scene, mesh->index_count, sizeof *corners);
    if (!map || !corners)
        return;
    scene->maps[map->index]->levels = 1; /* a smaller level would mix triangles that are far apart */
    material->albedo_map = map;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t x = i / 3 % b.side * 2 + (i % 3 == 1), y = i / 3 / b.side * 2 + (i % 3 == 2);
        corners[i] = mesh->vertices[mesh->indices[i]];
        corners[i].uv = (gr_vec2){(float)((x + 0.5) / map->width), (float)((y + 0.5) / map->height)};
        mesh->indices[i] = i;
    }
    mesh->vertices = corners;
    mesh->vertex_count = mesh->index_count;
}
