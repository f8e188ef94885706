/* Values as C expressions. */
#include "rasterizer/compiler/c_printer.h"
#include <math.h>
#include <stdlib.h>

const char *gr_float_digits(float number)
{
    const char *digits;
    int precision = 6;
    do
        digits = gr_string("%.*g", precision++, (double)number);
    while (strtof(digits, NULL) != number);
    return strpbrk(digits, ".e") ? digits : gr_string("%s.0", digits);
}

const char *gr_c_type(const instruction *x)
{
    if (is_region(x))
        return "vm";
    if (x->is.spread == SPREAD_SCALAR)
        return x->kind == KIND_BOOL ? "bool" : "uint32_t";
    return x->kind == KIND_FLOAT ? "vf" : x->kind == KIND_BOOL ? "vm" : "vu";
}

static const char *constant(const instruction *x)
{
    if (x->kind == KIND_BOOL)
        return x->bits ? "true" : "false";
    if (x->kind == KIND_INT)
        return gr_string("%uU", x->bits);
    if (isnormal(float_of(x->bits)) || !x->bits)
        return gr_string("GR_FLOAT(%sF)", gr_float_digits(float_of(x->bits)));
    return gr_string("(vf)GR_SPLAT(%#xU)", x->bits);
}

/* Takes a vector of words as the instruction's kind. */
static const char *from_words(const instruction *x, const char *words)
{
    return gr_string(x->kind == KIND_BOOL  ? "nonzero((vi)%s)"
                     : x->kind == KIND_INT ? "(vu)%s"
                                           : "(vf)%s",
                     words);
}

static const char *load(const c_printer *c, const instruction *x)
{
    const char *base = x->table ? gr_string("gr_table_%d_%d", c->ir->stage, x->table->id) : "gr_uniforms";
    const char *position = gr_string("%d", x->offset[LAYOUT_PACKED]);
    if (x->operands.count) {
        instruction *moved = operand(x, LAYOUT_PACKED);
        const char *words = gr_c_value(c, moved);
        if (is_varying(moved))
            return from_words(x, gr_string("gather_u(%s + %s, %s)", base, position, words));
        position = gr_string(moved->is.spread == SPREAD_SCALAR ? "(size_t)%s + %s" : "(size_t)(%s)[0] + %s",
                             words, position);
    }
    if (x->is.spread == SPREAD_SCALAR)
        return gr_string(x->kind == KIND_BOOL ? "(%s[%s] != 0)" : "%s[%s]", base, position);
    return from_words(x, gr_string("GR_SPLAT(%s[%s])", base, position));
}

instruction *gr_c_holder(instruction *x)
{
    bool stays_in_phi =
        x->op == OP_RESULT && is_wide(operand(x, 0)->block) && operand(x, 0)->is.spread == x->is.spread;
    return stays_in_phi ? operand(x, 0) : x;
}

const char *gr_c_row(const instruction *x)
{
    return gr_string("gr_row_%d", x->is.row->number);
}

const char *gr_c_value(const c_printer *c, instruction *x)
{
    if (!x->block)
        return gr_c_expression(c, x);
    x = gr_c_holder(x);
    if (!is_varying(x) || x->is.segment == c->segment)
        return gr_string("_%d", x->id);
    x->is.in_row = true;
    return gr_string("%s[gr_v]", gr_c_row(x));
}

const char *gr_c_vector(const c_printer *c, instruction *x)
{
    if (x->is.spread != SPREAD_SCALAR)
        return gr_c_value(c, x);
    return gr_string(x->kind == KIND_BOOL ? "mask_splat(%s)" : "GR_SPLAT(%s)", gr_c_value(c, x));
}

const char *gr_c_as_floats(const c_printer *c, instruction *x)
{
    return gr_string(x->kind == KIND_FLOAT ? "%s" : "(vf)%s", gr_c_vector(c, x));
}

const char *gr_c_truth(const c_printer *c, instruction *x)
{
    return gr_string(x->is.spread == SPREAD_SCALAR ? "%s" : "any(%s)", gr_c_value(c, x));
}

const char *gr_c_value_like(const c_printer *c, instruction *x, const instruction *like)
{
    return like->is.spread == SPREAD_SCALAR ? gr_c_value(c, x) : gr_c_vector(c, x);
}

const char *gr_c_expression(const c_printer *c, const instruction *x)
{
    switch (x->op) {
    case OP_CONSTANT:
        return constant(x);
    case OP_INPUT:
        return x->kind == KIND_FLOAT ? gr_string("%s[gr_v]", x->port->row)
                                     : from_words(x, gr_string("%s[gr_v]", x->port->row));
    case OP_LOAD:
        return load(c, x);
    case OP_TEXTURE_SIZE:
        return gr_string("texture_size_u(gr_batch->textures[%d], %s, %u)", x->texture->index,
                         gr_c_vector(c, operand(x, 0)), x->bits);
    case OP_RESULT:
        return gr_c_value_like(c, operand(x, 0), x);
    default:
        break;
    }
    const char *operands[3] = {0};
    for (int i = 0; i < x->operands.count; i++)
        operands[i] = gr_c_value_like(c, operand(x, i), x);
    const operation *o = &gr_operations[x->op];
    return gr_fill_in(x->is.spread == SPREAD_SCALAR ? o->scalar : o->lanes, operands);
}

const char *gr_c_mask(const c_printer *c, const instruction *region, bool with_helpers)
{
    if (region)
        return region->is.wide ? gr_string("%s[gr_v]", gr_c_row(region)) : gr_string("_%d_lanes", region->id);
    if (c->ir->stage == GR_STAGE_VERTEX)
        return "mask_full()";
    return with_helpers ? "mask_whole_quads(gr_live[gr_v])" : "gr_live[gr_v]";
}
