/* The other way that an OpenGL programmer would write a frame's shaders. The benchmark times both ways. */
#ifndef GR_BENCH_TUNE_H
#define GR_BENCH_TUNE_H

#include "rasterizer/goldrast.h"

/* llvmpipe runs a nearest textureLod faster than a texelFetch. Gives each draw that fetches a copy of its
 * shader that samples instead, with the texture's size compiled in. Returns whether there was such a draw. */
bool bench_sample_instead_of_fetching(gr_frame *frame);

#endif
