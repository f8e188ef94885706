/* What lets many trials be cheap: drawing only a part of a pass, and reading targets where they lie. */
#ifndef GR_NUDGE_PARTIAL_H
#define GR_NUDGE_PARTIAL_H

#include "rasterizer/core/surface.h"

/* Executes one pass. Inside the window its targets get the same bits as from gr_run_passes, and outside
 * it they are undefined. */
bool gr_run_within(gr_run *run, int pass, gr_rect window, gr_error *err);

/* One image of a render target, as a surface of its own. */
gr_surface gr_run_surface(const gr_run *run, gr_view view, int sample);

#endif
