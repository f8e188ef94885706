#include "scenes/topology.h"
#include "scenes/mesh/key_table.h"
#include <stdlib.h>

static uint32_t edge_end(const gr_topology *topology, uint32_t edge)
{
    return topology->corners[edge % 3 == 2 ? edge - 2 : edge + 1];
}

/* Fills corners. first has room for a number per vertex. */
static bool weld(gr_topology *topology, const gr_mesh *mesh, uint32_t *first, gr_error *err)
{
    gr_key_table table;
    if (!gr_key_table_create(&table, mesh->vertex_count, err))
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        first[i] = gr_key_table_intern(&table, gr_position_key(mesh->vertices[i].position), i);
    gr_key_table_free(&table);
    for (uint32_t i = 0; i + 2 < mesh->index_count; i += 3) {
        uint32_t *corners = &topology->corners[3 * topology->triangle_count];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = first[mesh->indices[i + k]];
        topology->triangle_count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    return true;
}

static uint32_t higher_end(const gr_topology *topology, uint32_t edge)
{
    uint32_t from = topology->corners[edge], to = edge_end(topology, edge);
    return from > to ? from : to;
}

/* Pairs a list of the edges that have the same lower vertex. They wait in a stack at their higher vertex
 * until one comes that runs the other way, so solids that touch along an edge are closed too. A waiting
 * edge's opposite holds the edge below it. The stacks are left empty. */
static void pair_list(gr_topology *topology, uint32_t first, const uint32_t *next, uint32_t *stacks)
{
    uint32_t *opposite = topology->opposite;
    for (uint32_t edge = first; edge != GR_NO_EDGE; edge = next[edge]) {
        uint32_t *stack = &stacks[higher_end(topology, edge)], top = *stack;
        bool pairs = top != GR_NO_EDGE && topology->corners[top] != topology->corners[edge];
        opposite[edge] = top;
        *stack = pairs ? opposite[top] : edge;
        if (pairs)
            opposite[top] = edge;
    }
    for (uint32_t edge = first; edge != GR_NO_EDGE; edge = next[edge])
        for (uint32_t *stack = &stacks[higher_end(topology, edge)]; *stack != GR_NO_EDGE;) {
            uint32_t unpaired = *stack;
            *stack = opposite[unpaired];
            opposite[unpaired] = GR_NO_EDGE;
            topology->unpaired_count++;
        }
}

/* scratch has room for two numbers per vertex and one per edge. */
static void pair_edges(gr_topology *topology, uint32_t vertex_count, uint32_t *scratch)
{
    uint32_t *lists = scratch, *stacks = lists + vertex_count, *next = stacks + vertex_count;
    for (uint32_t i = 0; i < vertex_count; i++)
        lists[i] = stacks[i] = GR_NO_EDGE;
    for (uint32_t edge = 3 * topology->triangle_count; edge-- > 0;) {
        uint32_t *list =
            &lists[topology->corners[edge] + edge_end(topology, edge) - higher_end(topology, edge)];
        next[edge] = *list;
        *list = edge;
    }
    for (uint32_t i = 0; i < vertex_count; i++)
        pair_list(topology, lists[i], next, stacks);
}

bool gr_topology_create(gr_topology *topology, const gr_mesh *mesh, gr_error *err)
{
    size_t edges = (size_t)mesh->index_count + 1;
    uint32_t *scratch = calloc(2 * (size_t)mesh->vertex_count + edges, sizeof *scratch);
    *topology = (gr_topology){calloc(edges, sizeof(uint32_t)), calloc(edges, sizeof(uint32_t))};
    bool ok = scratch && topology->corners && topology->opposite;
    if (!ok)
        gr_fail(err, GR_ERROR_MEMORY, "out of memory for the edges of mesh \"%s\"", mesh->name);
    ok = ok && weld(topology, mesh, scratch, err);
    if (ok)
        pair_edges(topology, mesh->vertex_count, scratch);
    else
        gr_topology_free(topology);
    free(scratch);
    return ok;
}

void gr_topology_free(gr_topology *topology)
{
    free(topology->corners);
    free(topology->opposite);
    *topology = (gr_topology){0};
}

static gr_dvec3 corner_position(const gr_topology *topology, const gr_mesh *mesh, uint32_t corner)
{
    return gr_to_dvec3(mesh->vertices[topology->corners[corner]].position);
}

static bool explain_unpaired(const gr_topology *topology, const gr_mesh *mesh, gr_error *err)
{
    uint32_t edge = 0, with = 0, against = 0;
    while (topology->opposite[edge] != GR_NO_EDGE)
        edge++;
    uint32_t from = topology->corners[edge], to = edge_end(topology, edge);
    for (uint32_t i = 0; i < 3 * topology->triangle_count; i++) {
        with += topology->corners[i] == from && edge_end(topology, i) == to;
        against += topology->corners[i] == to && edge_end(topology, i) == from;
    }
    const char *fault = "is not a closed solid", *cause = "is shared by an odd number of triangles";
    if (with + against == 1)
        fault = "is not closed", cause = "borders a hole";
    else if ((with + against) % 2 == 0)
        fault = "is not wound consistently", cause = "joins triangles that face opposite ways";
    gr_dvec3 at = corner_position(topology, mesh, edge);
    return gr_fail(
        err, GR_ERROR_SCENE,
        "mesh \"%s\" %s: the edge of triangle %u that starts at (%g, %g, %g) %s; %u edges have no partner",
        mesh->name, fault, edge / 3, at.x, at.y, at.z, cause, topology->unpaired_count);
}

bool gr_topology_require_closed(const gr_topology *topology, const gr_mesh *mesh, gr_error *err)
{
    if (topology->unpaired_count)
        return explain_unpaired(topology, mesh, err);
    double volume = 0; /* times 6 */
    for (uint32_t i = 0; i < 3 * topology->triangle_count; i += 3) {
        gr_dvec3 p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] = gr_sub(corner_position(topology, mesh, i + k), corner_position(topology, mesh, 0));
        volume += gr_dot(p[0], gr_cross(p[1], p[2]));
    }
    return volume > 0 ||
           gr_fail(err, GR_ERROR_SCENE, "mesh \"%s\" %s", mesh->name,
                   volume < 0 ? "is inside out: seen from outside, its faces must run counter-clockwise"
                              : "encloses no volume");
}

bool gr_mesh_require_closed(const gr_mesh *mesh, gr_error *err)
{
    gr_topology topology;
    bool closed =
        gr_topology_create(&topology, mesh, err) && gr_topology_require_closed(&topology, mesh, err);
    gr_topology_free(&topology);
    return closed;
}
