/* Where surfaces lie in an occlusion map.
 *
 * A chart is a set of triangles joined by shared vertices, so a uv seam or a hard edge ends one. */
#ifndef GR_TECHNIQUES_AO_ATLAS_H
#define GR_TECHNIQUES_AO_ATLAS_H

#include "scenes/scene.h"

typedef struct gr_atlas_vertex {
    gr_vec2 uv;     /* in the occlusion map */
    uint32_t chart; /* unique in the map */
} gr_atlas_vertex;

/* The objects that one map covers. Their vertices follow each other in the map's gr_atlas_vertex array. */
typedef struct gr_atlas {
    const gr_object *const *objects;
    int object_count;
    int size; /* texels on a side */
} gr_atlas;

size_t gr_atlas_vertex_count(const gr_atlas *atlas);

/* Keeps the uvs of the atlas's one object, shrunk if they stray a little past 0 to 1. Fails with
 * GR_ERROR_SCENE if it has none, or if they tile or leave part of it with no area. */
bool gr_keep_uvs(gr_atlas_vertex *vertices, const gr_atlas *atlas, gr_error *err);

/* Scales each chart to its size in the world and packs them all, two texels apart. */
bool gr_pack_charts(gr_atlas_vertex *vertices, const gr_atlas *atlas, gr_error *err);

#endif
