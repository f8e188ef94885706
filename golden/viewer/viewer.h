/* Self-contained pages that show exact texels, with channel and range controls, zoom, and the values
 * under the cursor. Embed images, then either print
 *
 *     <div class="gr-viewer" data-images="ID ID..." data-focus="X Y"></div>
 *
 * which shows them as tabs of one view (the focus, a texel to pin, is optional), or use GrViewer: see
 * viewer.js. */
#ifndef GR_GOLDEN_VIEWER_H
#define GR_GOLDEN_VIEWER_H

#include "rasterizer/goldrast.h"
#include <stdio.h>

/* Prints a page up to the start of its body, with the viewer and the page's own style sheet. */
void gr_viewer_begin_page(FILE *out, const char *title, const char *css);

/* Embeds an image of any format, compressed. id has no spaces; label names its tab. */
bool gr_viewer_embed(FILE *out, const char *id, const char *label, const gr_image *image, gr_error *err);

#endif
