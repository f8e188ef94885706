/* Input assembly: which vertices a chunk needs, and which of them each primitive uses. */
#include "rasterizer/pipeline/geometry.h"

static void count_up(uint32_t *values, int count, uint32_t first, uint32_t step)
{
    for (int i = 0; i < count; i += LANES)
        store_i(values + i, (vi)((vu)(lane_index() + i) * step + first));
}

static void find_range(const uint32_t *indices, int count, uint32_t *least, uint32_t *most)
{
    vu low = splat_u(indices[0]), high = low;
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        low = min_u(low, (vu)load_i(indices + i));
        high = max_u(high, (vu)load_i(indices + i));
    }
    for (; i < count; i++) {
        low = min_u(low, splat_u(indices[i]));
        high = max_u(high, splat_u(indices[i]));
    }
    for (int step = LANES / 2; step > 0; step /= 2) {
        low = min_u(low, (vu)permute_i((vi)low, lane_index() + step));
        high = max_u(high, (vu)permute_i((vi)high, lane_index() + step));
    }
    *least = low[0];
    *most = high[0];
}

/* Scattered indices go through a direct-mapped cache. A stale entry fails the check, so it is never cleared.
 */
static int list_scattered(gr_geometry *g, const uint32_t *indices, int count)
{
    gr_vertex_scratch *scratch = g->worker->scratch;
    int32_t *corners = g->corners, words = g->draw->vertex_words;
    int listed = 0;
    for (int i = 0; i < count; i++) {
        uint32_t index = indices[i];
        uint16_t *slot = &scratch->cache[index * 0x9e3779b1U / (UINT32_MAX / VERTEX_CACHE_SIZE + 1)];
        scratch->vertex_id[listed] = index;
        int vertex = min_int(*slot, listed);
        vertex = scratch->vertex_id[vertex] == index ? vertex : listed;
        listed += vertex == listed;
        *slot = (uint16_t)vertex;
        corners[i] = vertex * words;
    }
    return listed;
}

/* Lists one instance's vertices and returns their number. Indices that lie close together take
 * their whole range, which is cheaper than finding the few that are not used. */
static int list_vertices(gr_geometry *g, int count)
{
    const gr_draw_desc *desc = &g->draw->draw->desc;
    uint32_t *vertex_id = g->worker->scratch->vertex_id, words = (uint32_t)g->draw->vertex_words;
    uint32_t first = desc->first + g->chunk->first_primitive * (uint32_t)g->draw->corners;
    if (!desc->indices) {
        count_up(vertex_id, count, first, 1);
        count_up((uint32_t *)g->corners, count, 0, words);
        return count;
    }
    const uint32_t *indices = (const uint32_t *)desc->indices->data + first;
    uint32_t least, most;
    find_range(indices, count, &least, &most);
    if (most - least >= (uint32_t)count)
        return list_scattered(g, indices, count);
    int32_t *corners = g->corners;
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        store_i(corners + i, (vi)(((vu)load_i(indices + i) - least) * words));
    for (; i < count; i++)
        corners[i] = (int32_t)((indices[i] - least) * words);
    count_up(vertex_id, (int)(most - least + 1), least, 1);
    return (int)(most - least + 1);
}

static void repeat_first_corner(int32_t *corners, int primitives, int given)
{
    for (int i = primitives - 1; i >= 0; i--) {
        int32_t first = corners[i * given], second = corners[i * given + given - 1];
        corners[3 * i] = corners[3 * i + 2] = first;
        corners[3 * i + 1] = second;
    }
}

static void repeat_instances(gr_geometry *g, int vertices, int corner_count)
{
    gr_vertex_scratch *scratch = g->worker->scratch;
    count_up(scratch->instance_id, vertices, g->chunk->first_instance, 0);
    for (int v = vertices; v < g->vertex_count; v++) {
        scratch->vertex_id[v] = scratch->vertex_id[v - vertices];
        scratch->instance_id[v] = scratch->instance_id[v - vertices] + 1;
    }
    int32_t *corners = g->corners, step = vertices * g->draw->vertex_words;
    for (int i = corner_count, end = 3 * g->count; i < end; i++)
        corners[i] = corners[i - corner_count] + step;
}

bool gr_assemble(gr_geometry *g)
{
    int primitives = (int)g->chunk->primitives, instances = (int)g->chunk->instances;
    g->count = primitives * instances;
    g->corners = gr_list_reserve(&g->worker->corners, 3 * (size_t)(g->count + LANE_SLACK), sizeof(int32_t));
    if (!g->corners)
        return false;
    int vertices = list_vertices(g, primitives * g->draw->corners);
    if (g->draw->corners < 3)
        repeat_first_corner(g->corners, primitives, g->draw->corners);
    g->vertex_count = vertices * instances;
    repeat_instances(g, vertices, 3 * primitives);

    gr_vertex_scratch *scratch = g->worker->scratch;
    store_i(scratch->vertex_id + g->vertex_count, (vi)splat_u(scratch->vertex_id[0]));
    store_i(scratch->instance_id + g->vertex_count, (vi)splat_u(scratch->instance_id[0]));
    return true;
}
