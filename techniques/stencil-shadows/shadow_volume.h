/* The triangles that bound a caster's shadow. */
#ifndef GR_TECHNIQUES_SHADOW_VOLUME_H
#define GR_TECHNIQUES_SHADOW_VOLUME_H

#include "scenes/topology.h"
#include "techniques/technique.h"

/* A mesh made ready for any light. */
typedef struct gr_caster_shape {
    const gr_mesh *mesh;
    gr_topology topology;
    bool sheet; /* open but flat, like a floor: a solid with no thickness */
    /* Vertex 2 i is the mesh's vertex i with w = 1, and 2 i + 1 the same with w = 0, to be sent to infinity.
     */
    const gr_buffer *vertices;
} gr_caster_shape;

/* Fails unless the mesh is closed, or a sheet where one is allowed. Free the topology either way. */
bool gr_make_caster_shape(gr_caster_shape *shape, gr_frame *frame, const gr_mesh *mesh, bool allow_sheet,
                          gr_error *err);

/* The buffers, range and winding that draw the volume; the range may be empty. The light is in the mesh's
 * space: (position, 1) or (direction toward it, 0). */
gr_draw_desc gr_shadow_volume(gr_frame *frame, const gr_caster_shape *shape, gr_dvec4 light, bool capped);

#endif
