#ifndef GR_GOLDEN_FIND_NAN_H
#define GR_GOLDEN_FIND_NAN_H

#include "golden/command.h"

/* Prints the first NaN, infinity or overflow of each case that the operands select. Any is a mismatch. */
gr_exit gr_find_nan(gr_call *call);

#endif
