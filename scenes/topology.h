/* How a mesh's triangles join, once vertices at the same position count as one. */
#ifndef GR_SCENES_TOPOLOGY_H
#define GR_SCENES_TOPOLOGY_H

#include "scenes/scene.h"

#define GR_NO_EDGE UINT32_MAX

/* Edge 3 t + k runs from corner k of triangle t to corner (k + 1) % 3.
 * Triangles with two corners in one place are left out. */
typedef struct gr_topology {
    uint32_t *corners;  /* three per triangle: the first of the mesh's vertices at that position */
    uint32_t *opposite; /* per edge: the edge that runs back along it, or GR_NO_EDGE */
    uint32_t triangle_count;
    uint32_t unpaired_count; /* edges with no opposite: 0 if the mesh is closed and consistently wound */
} gr_topology;

bool gr_topology_create(gr_topology *topology, const gr_mesh *mesh, gr_error *err);
void gr_topology_free(gr_topology *topology);

/* Fails with GR_ERROR_SCENE, saying why and where, unless the mesh is closed and wound outward. */
bool gr_topology_require_closed(const gr_topology *topology, const gr_mesh *mesh, gr_error *err);
bool gr_mesh_require_closed(const gr_mesh *mesh, gr_error *err);

#endif
