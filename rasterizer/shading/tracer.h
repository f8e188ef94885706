/* The hook through which the traced variant of a shader tells what it computes. */
#ifndef GR_SHADING_TRACER_H
#define GR_SHADING_TRACER_H

#include "rasterizer/api/trace.h"

/* The traced variant's vector is one quad, or four vertices. */
enum { GR_TRACE_LANES = 4 };

struct gr_lookup;

/* Embed it first in a larger struct to give it state. */
typedef struct gr_tracer {
    /* Called in order of execution. `lanes` has a bit for each live lane that reaches the site, and is
     * never 0. values[component][lane] are the bits of the whole scalar, vector or column-major matrix
     * after the assignment, with booleans 0 or 1; NULL for a discard. */
    void (*report)(struct gr_tracer *tracer, const gr_trace_site *site, unsigned lanes,
                   const uint32_t (*values)[GR_TRACE_LANES]);
    /* Optional; called after each lookup in one of gr_shader.textures. The site has only a file and a line.
     * A fetch without coordinates is at the fragment's own pixel. */
    void (*report_lookup)(struct gr_tracer *tracer, const gr_trace_site *site, gr_lookup_kind kind,
                          int texture, const struct gr_lookup *lookup);
    /* The vector of its batch that the shader is running. The shader sets it. */
    int vector;
} gr_tracer;

#endif
