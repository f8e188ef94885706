/* Pictures of images in any format, for people to look at. */
#ifndef GR_GOLDEN_PREVIEW_H
#define GR_GOLDEN_PREVIEW_H

#include "rasterizer/goldrast.h"

enum { GR_LEGEND_BYTES = 128 };

/* Creates an opaque RGBA8 picture. Normalized colours appear as stored, and one channel as grey. Depth
 * and floats are fitted to their range, stencil tints, and NaNs and infinities are magenta.
 * legend, which may be NULL, gets a phrase that says how to read the picture. */
bool gr_preview(gr_image *picture, char legend[GR_LEGEND_BYTES], const gr_image *image, gr_error *err);

#endif
