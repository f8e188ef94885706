/* What the pipeline and a compiled shader hand each other. Both stages run in FLOAT_NEAREST.
 * Integers travel in rows as their bits. */
#ifndef GR_SHADING_SHADER_ABI_H
#define GR_SHADING_SHADER_ABI_H

#include "rasterizer/lanes/batch.h"
#include "rasterizer/sampler/sample.h"

typedef struct gr_vertex_batch {
    int count; /* vectors; spare lanes hold copies of real vertices */
    const void *uniforms;
    const gr_bound_texture *const *textures;
    const gr_row *attributes;
    const vf *vertex_id; /* integers */
    const vf *instance_id;
    gr_row *out; /* clip x, y, z and w, then gr_shader.varyings */
    struct gr_tracer *tracer;
} gr_vertex_batch;

/* Ours are fine. A tolerance trial may take coarse ones, from a quad's first or last row and column. */
typedef enum gr_derivatives {
    DERIVATIVES_FINE,
    DERIVATIVES_FROM_FIRST,
    DERIVATIVES_FROM_LAST
} gr_derivatives;

typedef struct gr_fragment_batch {
    int count; /* vectors */
    const void *uniforms;
    const gr_bound_texture *const *textures;
    const gr_places *places;
    gr_derivatives derivatives;
    vm *live;            /* covered lanes, which discard clears; the others are helpers */
    const gr_row *coord; /* gl_FragCoord, where gr_shader.reads_xy, reads_z and reads_w ask for it */
    const vf *front;     /* the integers -1 and 0, if reads_facing */
    const gr_row *varyings;
    gr_row *colors; /* four rows per output; a vector with no live lane may be left unwritten */
    vf *depth;      /* if writes_depth */
    struct gr_tracer *tracer;
} gr_fragment_batch;

typedef struct gr_shader_code {
    void (*vertex)(const gr_vertex_batch *batch);
    void (*fragment)(const gr_fragment_batch *batch);
} gr_shader_code;

#endif
