/* Render targets, passes over them, and the usual states and samplers. */
#ifndef GR_TECHNIQUES_TARGETS_H
#define GR_TECHNIQUES_TARGETS_H

#include "techniques/technique.h"

#define GR_NEAREST_CLAMP ((gr_sampler){.filter = GR_FILTER_NEAREST})
#define GR_LINEAR_CLAMP ((gr_sampler){.filter = GR_FILTER_LINEAR})
#define GR_LINEAR_REPEAT \
    ((gr_sampler){.filter = GR_FILTER_LINEAR, .wrap = {GR_WRAP_REPEAT, GR_WRAP_REPEAT, GR_WRAP_REPEAT}})
#define GR_TRILINEAR_REPEAT \
    ((gr_sampler){GR_FILTER_LINEAR, GR_MIP_LINEAR, .wrap = {GR_WRAP_REPEAT, GR_WRAP_REPEAT, GR_WRAP_REPEAT}})

/* Back faces culled; depth tested with LESS, and written. */
#define GR_OPAQUE_STATE \
    ((gr_state){.cull = GR_CULL_BACK, .depth = {.compare = GR_COMPARE_LESS, .write = true}})

/* source * src + target * dst, for colour and alpha alike. */
gr_color_state gr_blend(gr_factor src, gr_factor dst);
/* Adds colour to the fragments that a draw with the state `first` has just left. */
gr_state gr_additive_state(gr_state first);

/* D24S8; under depth=d32f, D32F with stencil only if it is asked for. */
gr_format gr_depth_format(const gr_recorder *rec, bool stencil);

/* The first two are as large as the case's picture. */
gr_texture *gr_add_target(gr_recorder *rec, const char *label, gr_format format);
gr_texture *gr_add_depth_target(gr_recorder *rec, const char *label); /* with no use for stencil */
gr_texture *gr_add_sized_target(gr_recorder *rec, const char *label, gr_format format, int width, int height);
/* The back buffer, "final", which encodes what it is given as sRGB. */
gr_texture *gr_add_final(gr_recorder *rec);

/* A pass on one colour and one depth target, of which either may be NULL. The first clears colour
 * to 0, depth to 1 and stencil to 0; the second keeps what they hold. */
gr_pass *gr_begin_pass(gr_recorder *rec, const char *label, const gr_texture *color, const gr_texture *depth);
gr_pass *gr_continue_pass(gr_recorder *rec, const char *label, const gr_texture *color,
                          const gr_texture *depth);

#endif
