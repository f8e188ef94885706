/* A draw's uniforms as its GLSL declares them. */
#ifndef GR_GOLDEN_EXPORT_STD140_H
#define GR_GOLDEN_EXPORT_STD140_H

#include "rasterizer/goldrast.h"

/* Fills the shader's std140_bytes at block, with zeros for padding. */
void gr_pack_std140(void *block, const gr_draw *draw);

#endif
