/* The dialect's types, and their two memory layouts. */
#ifndef GR_COMPILER_TYPES_H
#define GR_COMPILER_TYPES_H

#include "rasterizer/api/shader.h"
#include "rasterizer/compiler/support.h"

enum { MAX_TYPE_SCALARS = 16384 };

/* TYPE_BASIC is a scalar, vector or matrix. */
typedef enum type_kind { TYPE_VOID, TYPE_BASIC, TYPE_SAMPLER, TYPE_STRUCT, TYPE_ARRAY } type_kind;
/* A draw's uniforms have no padding; the GLSL block is std140. */
typedef enum layout { LAYOUT_PACKED, LAYOUT_STD140 } layout;

typedef struct member {
    const char *name;
    const struct type *type;
    int offset[2]; /* in words, by layout */
} member;

typedef struct type {
    type_kind kind;
    int scalars;
    const char *name; /* equal for equal types */
    int std140_words, std140_alignment;

    gr_scalar scalar;
    int rows, columns;

    int length; /* 0 until an initializer gives it */
    const struct type *element;

    LIST(member) members;

    gr_texture_kind texture_kind;
    bool shadow;
} type;

/* A basic type within a larger one. */
typedef LIST(member) leaf_list;

const type *gr_basic_type(gr_scalar scalar, int rows, int columns) __attribute__((returns_nonnull));
const type *gr_array_type(const type *element, int length);
/* NULL unless `name` is void or a basic or sampler type. */
const type *gr_builtin_type(const char *name);
type *gr_struct_type(const char *name);
void gr_add_member(type *structure, const char *name, const type *t);
/* What indexing gives, or NULL; and how many of those there are. */
const type *gr_element_type(const type *t, int *count);
/* Leaves are named as in "lights[2].color". */
leaf_list gr_leaves(const type *t, const char *name);
/* Such as "vec2 taps[4]". */
const char *gr_declarator(const type *t, const char *name);

static inline const type *scalar_type(gr_scalar scalar)
{
    return gr_basic_type(scalar, 1, 1);
}

static inline bool same_type(const type *a, const type *b)
{
    return same(a->name, b->name);
}

static inline bool is_scalar(const type *t)
{
    return t->kind == TYPE_BASIC && t->scalars == 1;
}

static inline bool is_matrix(const type *t)
{
    return t->kind == TYPE_BASIC && t->columns > 1;
}

static inline bool is_scalar_or_vector(const type *t)
{
    return t->kind == TYPE_BASIC && t->columns == 1;
}

static inline bool is_numeric(const type *t)
{
    return t->kind == TYPE_BASIC && t->scalar != GR_SCALAR_BOOL;
}

static inline bool is_integral(const type *t)
{
    return is_numeric(t) && t->scalar != GR_SCALAR_FLOAT;
}

#endif
