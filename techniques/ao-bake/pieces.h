/* Cutting an atlas's triangles along texel borders. Each piece is one sample of the bake. */
#ifndef GR_TECHNIQUES_AO_PIECES_H
#define GR_TECHNIQUES_AO_PIECES_H

#include "techniques/ao-bake/atlas.h"

typedef struct gr_piece {
    gr_vec3 position, normal, face_normal; /* in the world, at the piece's centroid */
    float area;                            /* in texels */
    uint32_t texel, chart;
} gr_piece;

typedef struct gr_pieces {
    gr_piece *items; /* the caller frees them, also after a failure */
    size_t count, capacity;
} gr_pieces;

/* Fills an empty list. Fails with GR_ERROR_SCENE if triangles overlap in the map. */
bool gr_cut_pieces(gr_pieces *pieces, const gr_atlas *atlas, const gr_atlas_vertex *vertices, gr_error *err);

/* Leaves one piece in each texel, in the order that they had. */
bool gr_keep_largest_pieces(gr_pieces *pieces, size_t texel_count, gr_error *err);

#endif
