#ifndef GR_GOLDEN_WIDEN_H
#define GR_GOLDEN_WIDEN_H

#include "rasterizer/goldrast.h"

/* Gives every color target of a valid frame 32-bit float channels, except final and what resolves to it. */
bool gr_widen(gr_frame *frame, gr_error *err);

#endif
