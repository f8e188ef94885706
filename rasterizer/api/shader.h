/* A compiled shader: both stages of one NAME.shader file, and what they declare.
 * goldrast-shaderc writes these; docs/dialect.md describes the source. */
#ifndef GR_API_SHADER_H
#define GR_API_SHADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Declares gr_shader_NAME, the compiled form of NAME.shader. */
#define GR_SHADER(name) extern const gr_shader gr_shader_##name

typedef enum gr_scalar { GR_SCALAR_FLOAT, GR_SCALAR_INT, GR_SCALAR_UINT, GR_SCALAR_BOOL } gr_scalar;
typedef enum gr_texture_kind { GR_TEXTURE_2D, GR_TEXTURE_3D, GR_TEXTURE_CUBE } gr_texture_kind;
typedef enum gr_interpolation { GR_SMOOTH, GR_NOPERSPECTIVE, GR_FLAT } gr_interpolation;
typedef enum gr_stage { GR_STAGE_VERTEX, GR_STAGE_FRAGMENT } gr_stage;
typedef enum gr_math { GR_MATH_NATIVE, GR_MATH_EXACT } gr_math;

/* A draw holds its uniforms as 32-bit scalars (bools too), in order of declaration and with no
 * padding, so that a plain C struct mirrors a GLSL one. Matrices are column-major. */
typedef struct gr_uniform_info {
    const char *name;
    uint32_t offset, bytes;
    bool option; /* declared with `option`: a backend may compile its value in */
} gr_uniform_info;

/* One scalar, vector or matrix within the uniforms, such as "lights[2].color". */
typedef struct gr_uniform_field {
    const char *name;
    gr_scalar scalar;
    int rows, columns;
    uint32_t offset;        /* in a draw's uniforms */
    uint32_t std140_offset; /* in the GLSL uniform block, where columns are 16 bytes apart */
} gr_uniform_field;

typedef struct gr_texture_info {
    const char *name;
    gr_texture_kind kind;
    bool shadow;
    bool in_place; /* it is read only by texelFetch at the fragment's own pixel */
} gr_texture_info;

/* Attributes fill the vertex stage's input rows in order, a row per component. */
typedef struct gr_attribute_info {
    const char *name;
    int components;
} gr_attribute_info;

typedef struct gr_shader {
    const char *name, *path;

    const gr_uniform_info *uniforms;
    const gr_uniform_field *fields;
    const gr_texture_info *textures;
    const gr_attribute_info *attributes;
    int uniform_count, field_count, texture_count, attribute_count;
    uint32_t uniform_bytes, std140_bytes;

    /* The varying components that the fragment stage reads, such as "uv.x": first the smooth
     * ones, then the noperspective ones, then the flat ones. */
    const char *const *varyings;
    int varying_counts[3]; /* by gr_interpolation */

    const char *const *outputs; /* output i goes to color target i */
    int output_count;

    bool discards, writes_depth;
    bool reads_xy, reads_z, reads_w, reads_facing; /* of gl_FragCoord; gl_FrontFacing */

    const char *value_names; /* "FUNCTION:NAME " for each value that the fragment stage names */

    const char *glsl[2][2]; /* complete sources, by gr_math and gr_stage */

    const struct gr_shader_code *code[4]; /* per instruction set, and the traced form */
} gr_shader;

static inline int gr_varying_count(const gr_shader *shader)
{
    const int *counts = shader->varying_counts;
    return counts[GR_SMOOTH] + counts[GR_NOPERSPECTIVE] + counts[GR_FLAT];
}

#endif
