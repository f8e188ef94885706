/* The printers. */
#ifndef GR_COMPILER_PRINT_H
#define GR_COMPILER_PRINT_H

#include "rasterizer/compiler/analysis.h"
#include "rasterizer/compiler/lower.h"

/* The whole C file. */
const char *gr_print_shader(const module *shader, const stages *lowered);
/* One stage as a C function. */
void gr_print_c_stage(text *out, program *p, target to);

const char *gr_print_native_glsl(const module *shader, gr_stage stage);
const char *gr_print_exact_glsl(const module *shader, program *p);
/* The samplers, inputs and outputs of a stage. Output NAME is the vec4 gr_NAME if `renames_outputs`, or
 * if it has fewer channels. */
void gr_print_glsl_interface(text *out, const module *shader, gr_stage stage, bool renames_outputs);

#define GLSL_BLOCK_START "layout(std140, binding = 0) uniform gr_uniforms {\n"
/* Vulkan needs a size for points, and HLSL has none. */
#define GLSL_POINT_SIZE "#ifdef GR_POINTS\n    gl_PointSize = 1.0;\n#endif\n"

/* The shortest digits that read back as this finite float, with a point or an exponent. */
const char *gr_float_digits(float number);

#endif
