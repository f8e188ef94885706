#ifndef GR_GOLDEN_DEBUG_INSPECT_H
#define GR_GOLDEN_DEBUG_INSPECT_H

#include "golden/case.h"

/* Runs a frame, and prints a page with each pass's draws, inputs and targets. */
bool gr_print_inspection(FILE *out, gr_call *call, const gr_loaded_case *loaded);

#endif
