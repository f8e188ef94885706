/* Most shapes are grids of vertices, in rows from the top left as seen from the front. */
#ifndef GR_SCENES_GRID_H
#define GR_SCENES_GRID_H

#include "scenes/scene.h"

/* A mesh with room for count grids of so many cells, and no triangles yet. */
gr_mesh *gr_add_grids(gr_scene *scene, const char *name, int columns, int rows, int count);
/* Appends two triangles per cell, less those with two corners in one place, as at a pole or a crease. */
void gr_join_grid(gr_mesh *mesh, uint32_t first_vertex, int columns, int rows);
/* A vertex where u runs right along the unit tangent, and v down. */
gr_vertex gr_grid_vertex(gr_dvec3 position, gr_dvec3 normal, gr_dvec3 tangent, double u, double v);

#endif
