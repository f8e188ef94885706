#include "rasterizer/compiler/types.h"

static int round_up(int n, int multiple)
{
    return (n + multiple - 1) / multiple * multiple;
}

const type *gr_basic_type(gr_scalar scalar, int rows, int columns)
{
    static const char *const names[][4] = {{"float", "vec2", "vec3", "vec4"},
                                           {"int", "ivec2", "ivec3", "ivec4"},
                                           {"uint", "uvec2", "uvec3", "uvec4"},
                                           {"bool", "bvec2", "bvec3", "bvec4"},
                                           {"", "mat2", "mat3", "mat4"}};
    static type types[5][4];
    int family = columns > 1 ? 4 : (int)scalar;
    type *t = &types[family][rows - 1];
    if (!t->name)
        *t = (type){.kind = TYPE_BASIC,
                    .name = names[family][rows - 1],
                    .scalars = rows * columns,
                    .std140_words = columns > 1 ? 4 * columns : rows,
                    .std140_alignment = columns > 1 || rows > 2 ? 4 : rows,
                    .scalar = scalar,
                    .rows = rows,
                    .columns = columns};
    return t;
}

const type *gr_array_type(const type *element, int length)
{
    return BOX(type, .kind = TYPE_ARRAY, .name = gr_string("%s[%d]", element->name, length),
               .scalars = element->scalars * length,
               .std140_words = round_up(element->std140_words, 4) * length, .std140_alignment = 4,
               .element = element, .length = length);
}

const type *gr_builtin_type(const char *name)
{
    static const type others[] = {
        {TYPE_VOID, 0, "void"},
        {TYPE_SAMPLER, 1, "sampler2D", .texture_kind = GR_TEXTURE_2D},
        {TYPE_SAMPLER, 1, "sampler3D", .texture_kind = GR_TEXTURE_3D},
        {TYPE_SAMPLER, 1, "samplerCube", .texture_kind = GR_TEXTURE_CUBE},
        {TYPE_SAMPLER, 1, "sampler2DShadow", .texture_kind = GR_TEXTURE_2D, .shadow = true},
        {TYPE_SAMPLER, 1, "samplerCubeShadow", .texture_kind = GR_TEXTURE_CUBE, .shadow = true},
    };
    for (int i = 0; i < COUNT_OF(others); i++)
        if (same(name, others[i].name))
            return &others[i];
    for (int rows = 1; rows <= 4; rows++) {
        for (int scalar = GR_SCALAR_FLOAT; scalar <= GR_SCALAR_BOOL; scalar++)
            if (same(name, gr_basic_type((gr_scalar)scalar, rows, 1)->name))
                return gr_basic_type((gr_scalar)scalar, rows, 1);
        if (same(name, gr_basic_type(GR_SCALAR_FLOAT, rows, rows)->name))
            return gr_basic_type(GR_SCALAR_FLOAT, rows, rows);
    }
    return NULL;
}

type *gr_struct_type(const char *name)
{
    return BOX(type, .kind = TYPE_STRUCT, .name = name, .std140_alignment = 4);
}

void gr_add_member(type *structure, const char *name, const type *t)
{
    int end = 0;
    if (structure->members.count) {
        const member *last = &structure->members.items[structure->members.count - 1];
        end = last->offset[LAYOUT_STD140] + last->type->std140_words;
    }
    int std140_offset = round_up(end, t->std140_alignment);
    PUSH(structure->members, (member){name, t, {structure->scalars, std140_offset}});
    structure->scalars += t->scalars;
    structure->std140_words = round_up(std140_offset + t->std140_words, 4);
}

const type *gr_element_type(const type *t, int *count)
{
    *count = t->kind == TYPE_ARRAY ? t->length : t->rows;
    if (t->kind != TYPE_BASIC || is_scalar(t))
        return t->element;
    return gr_basic_type(t->scalar, is_matrix(t) ? t->rows : 1, 1);
}

static void collect_leaves(leaf_list *leaves, const type *t, const char *name, int packed, int std140)
{
    if (t->kind == TYPE_BASIC)
        PUSH(*leaves, (member){name, t, {packed, std140}});
    for (int i = 0; i < t->length; i++)
        collect_leaves(leaves, t->element, gr_string("%s[%d]", name, i), packed + i * t->element->scalars,
                       std140 + i * (t->std140_words / t->length));
    for (int i = 0; i < t->members.count; i++) {
        const member *m = &t->members.items[i];
        collect_leaves(leaves, m->type, gr_string("%s%s%s", name, *name ? "." : "", m->name),
                       packed + m->offset[LAYOUT_PACKED], std140 + m->offset[LAYOUT_STD140]);
    }
}

leaf_list gr_leaves(const type *t, const char *name)
{
    leaf_list leaves = {0};
    collect_leaves(&leaves, t, name, 0, 0);
    return leaves;
}

const char *gr_declarator(const type *t, const char *name)
{
    if (t->kind == TYPE_ARRAY)
        return gr_string("%s %s[%d]", t->element->name, name, t->length);
    return gr_string("%s %s", t->name, name);
}
