/* A frame that tests draw into in pixel coordinates, and read back as floats. Any error fails the test. */
#ifndef GR_TESTS_CANVAS_H
#define GR_TESTS_CANVAS_H

#include "tests/support/test.h"

GR_SHADER(probe_value);    /* the attribute, interpolated */
GR_SHADER(probe_flat);     /* the first vertex's attribute */
GR_SHADER(probe_fragment); /* gl_FragCoord.xyz, and 1 for a front face or else -1 */
GR_SHADER(probe_discard);  /* probe_flat, discarded left of x = value[0] */
GR_SHADER(probe_depth);    /* probe_flat, at depth x * value[0] */
GR_SHADER(probe_targets);  /* value + i to each target i */
GR_SHADER(probe_textures); /* red of `image`, `volume` and `cube` at the attribute */
GR_SHADER(probe_in_place); /* the pixel of `image`, plus the attribute */
GR_SHADER(probe_beside);   /* the two beside it, likewise */
GR_SHADER(probe_instances);
GR_SHADER(probe_vertex_texture);

typedef struct canvas_vertex {
    float position[4], value[4];
} canvas_vertex;

typedef struct gr_canvas {
    int width, height;
    gr_frame *frame;
    gr_texture *color, *depth;
    gr_pass *pass; /* where draws go */
    gr_run *run;
} gr_canvas;

#define ADD_ONE_ONE \
    { \
        GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_ONE \
    }
#define ADDITIVE ((gr_state){.color = {{true, ADD_ONE_ONE, ADD_ONE_ONE}}})
#define FOR_PIXELS(canvas) \
    for (int y = 0, i = 0; y < (canvas).height; y++) \
        for (int x = 0; x < (canvas).width; x++, i++)

/* One pass that clears color to 0, and depth, unless that is GR_FORMAT_NONE, to 1. */
gr_canvas gr_canvas_create(int width, int height, int samples, gr_format color, gr_format depth);
void gr_canvas_destroy(gr_canvas *canvas);

/* A vertex at (x, y) in pixels from the top left, with value in all four channels. */
canvas_vertex gr_canvas_vertex(const gr_canvas *canvas, double x, double y, float z, float value);
gr_buffer *gr_canvas_buffer(gr_canvas *canvas, const canvas_vertex *vertices, size_t count);
gr_draw *gr_canvas_draw(gr_canvas *canvas, const gr_shader *shader, gr_state state,
                        const canvas_vertex *vertices, size_t count);
/* A counter-clockwise triangle over the whole viewport. */
gr_draw *gr_canvas_fill(gr_canvas *canvas, const gr_shader *shader, gr_state state, float z,
                        const float value[4]);

/* Runs the frame anew; ctx may be NULL. */
void gr_canvas_run(gr_canvas *canvas, gr_context *ctx);
/* Texels as gr_decode_texels gives them, valid while the canvas is. It runs first if it has not. */
typedef const float canvas_texel[4];
canvas_texel *gr_canvas_read(gr_canvas *canvas, gr_view view, int sample);
canvas_texel *gr_canvas_colors(gr_canvas *canvas);

#endif
