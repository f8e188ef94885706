/* The parts of a history as text. */
#ifndef GR_GOLDEN_DEBUG_TEXT_H
#define GR_GOLDEN_DEBUG_TEXT_H

#include "golden/debug/history.h"

enum { GR_REMEMBERED_ORIGINS = 64 };

typedef struct gr_printer {
    FILE *out;
    const gr_history *history;
    int pass;
    gr_origin offered[GR_REMEMBERED_ORIGINS]; /* in this pass */
    int offered_count;
} gr_printer;

/* text_steps.c. With a name, only the steps of that name are printed. */
void gr_print_steps(const gr_printer *p, const gr_step *steps, const char *name);
/* A command for each earlier target that the steps read, unless the pass has offered it already. */
void gr_print_origins(gr_printer *p, const gr_step *steps);

/* text_fragment.c */
void gr_print_fragment(gr_printer *p, const gr_fragment_trace *f);
/* Its values; 8-bit colors as codes. */
void gr_print_texel(FILE *out, gr_format format, const gr_texel *texel);

#endif
