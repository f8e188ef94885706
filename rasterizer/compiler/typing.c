/* GLSL's type rules for operators (GLSL 4.50, sections 4.1.10 and 5.5 to 5.9). */
#include "rasterizer/compiler/parser.h"

enum { MAX_EXPRESSION_HEIGHT = 1000 };

expression *gr_node(expression_kind kind, const type *t, location at, int count, expression *const *operands)
{
    expression *e = BOX(expression, .kind = kind, .type = t, .at = at, .constant = kind != EXPRESSION_ASSIGN);
    for (int i = 0; i < count; i++) {
        PUSH(e->operands, operands[i]);
        e->constant &= operands[i]->constant;
        if (e->height <= operands[i]->height)
            e->height = operands[i]->height + 1;
    }
    if (e->height > MAX_EXPRESSION_HEIGHT)
        gr_refuse(at, "the expression is too long");
    return e;
}

expression *gr_literal(gr_scalar scalar, uint32_t bits, location at)
{
    expression *e = gr_node(EXPRESSION_LITERAL, scalar_type(scalar), at, 0, NULL);
    e->bits = bits;
    return e;
}

static bool scalar_converts(gr_scalar from, gr_scalar to)
{
    return from == to || (from != GR_SCALAR_BOOL && to == GR_SCALAR_FLOAT) ||
           (from == GR_SCALAR_INT && to == GR_SCALAR_UINT);
}

bool gr_converts(const type *from, const type *to)
{
    if (!is_scalar_or_vector(from) || !is_scalar_or_vector(to))
        return same_type(from, to);
    return from->rows == to->rows && scalar_converts(from->scalar, to->scalar);
}

expression *gr_coerce(expression *e, const type *to, const char *purpose)
{
    if (!gr_converts(e->type, to))
        gr_refuse(e->at, "%s must be %s, not %s", purpose, to->name, e->type->name);
    return same_type(e->type, to) ? e : gr_node(EXPRESSION_CONSTRUCT, to, e->at, 1, &e);
}

/* Converts whichever operand can take the other's scalar type. */
static void balance(expression **a, expression **b)
{
    for (int side = 0; side < 2; side++) {
        expression **e = side ? b : a;
        const type *own = (*e)->type, *other = (side ? *a : *b)->type;
        if (is_scalar_or_vector(own) && other->kind == TYPE_BASIC &&
            scalar_converts(own->scalar, other->scalar))
            *e = gr_coerce(*e, gr_basic_type(other->scalar, own->rows, 1), "an operand");
    }
}

void gr_check_assignable(const expression *e)
{
    if (e->kind == EXPRESSION_VARIABLE) {
        if (e->symbol->read_only)
            gr_refuse(e->at, "'%s' is read-only", e->symbol->name);
        return;
    }
    if (e->kind != EXPRESSION_PICK && e->kind != EXPRESSION_INDEX)
        gr_refuse(e->at, "only a variable, or a part of one, can be assigned to");
    for (int i = 0; e->picked && is_scalar_or_vector(e->type) && i < e->type->rows; i++)
        for (int k = 0; k < i; k++)
            if (e->picked[i] == e->picked[k])
                gr_refuse(e->at, "a swizzle that is assigned to cannot repeat a component");
    gr_check_assignable(e->operands.items[0]);
}

expression *gr_unary(const token *op, expression *a)
{
    const type *t = a->type;
    if (!(*op->text == '!' ? same(t->name, "bool") : *op->text == '~' ? is_integral(t) : is_numeric(t)))
        gr_refuse(op->at, "there is no '%s' for %s", op->text, t->name);
    expression *e = gr_node(EXPRESSION_UNARY, t, op->at, 1, &a);
    e->op = op->text;
    return e;
}

/* NULL if the operator does not apply. */
static const type *binary_type(const char *op, const type *a, const type *b)
{
    const type *boolean = scalar_type(GR_SCALAR_BOOL);
    if (gr_is_among(op, "== !="))
        return same_type(a, b) && a->kind != TYPE_SAMPLER && a->kind != TYPE_VOID ? boolean : NULL;
    if (gr_is_among(op, "&& || ^^"))
        return a == boolean && b == boolean ? boolean : NULL;
    if (gr_is_among(op, "<< >>"))
        return is_integral(a) && is_integral(b) && (is_scalar(b) || a->rows == b->rows) ? a : NULL;
    if (!is_numeric(a) || !is_numeric(b) || a->scalar != b->scalar)
        return NULL;
    if (gr_is_among(op, "< > <= >="))
        return is_scalar(a) && is_scalar(b) ? boolean : NULL;
    if (gr_is_among(op, "% & | ^") && !is_integral(a))
        return NULL;
    if (is_scalar(a) || is_scalar(b))
        return is_scalar(a) ? b : a;
    if (a->rows != b->rows || (a->columns != b->columns && !same(op, "*")))
        return NULL;
    return is_matrix(a) ? b : a;
}

expression *gr_binary(const char *op, location at, expression *a, expression *b)
{
    const char *left = a->type->name, *right = b->type->name;
    if (!gr_is_among(op, "<< >>"))
        balance(&a, &b);
    const type *t = binary_type(op, a->type, b->type);
    if (!t)
        gr_refuse(at, "there is no '%s' for %s and %s", op, left, right);
    if (same(op, "&&"))
        return gr_choice(at, a, b, gr_literal(GR_SCALAR_BOOL, false, at));
    if (same(op, "||"))
        return gr_choice(at, a, gr_literal(GR_SCALAR_BOOL, true, at), b);
    expression *e = gr_node(EXPRESSION_BINARY, t, at, 2, (expression *[]){a, b});
    e->op = same(op, "^^") ? "!=" : op;
    return e;
}

expression *gr_choice(location at, expression *condition, expression *a, expression *b)
{
    condition = gr_coerce(condition, scalar_type(GR_SCALAR_BOOL), "a condition");
    balance(&a, &b);
    if (!same_type(a->type, b->type) || a->type->kind == TYPE_SAMPLER)
        gr_refuse(at, "'?:' cannot choose between %s and %s", a->type->name, b->type->name);
    return gr_node(EXPRESSION_CHOICE, a->type, at, 3, (expression *[]){condition, a, b});
}

expression *gr_assignment(const char *op, location at, expression *target, expression *value)
{
    gr_check_assignable(target);
    if (*op) {
        const expression *result = gr_binary(op, at, target, value);
        if (!same_type(result->type, target->type))
            gr_refuse(at, "'%s=' gives %s, which %s cannot hold", op, result->type->name, target->type->name);
        value = result->operands.items[1];
    } else {
        value = gr_coerce(value, target->type, "the assigned value");
    }
    expression *e = gr_node(EXPRESSION_ASSIGN, target->type, at, 2, (expression *[]){target, value});
    e->op = op;
    return e;
}

static expression *pick(expression *base, const type *t, const int *picked, location at)
{
    expression *e = gr_node(EXPRESSION_PICK, t, at, 1, &base);
    e->picked = picked;
    return e;
}

static expression *swizzle(expression *base, const token *name)
{
    static const char *const sets[] = {"xyzw", "rgba", "stpq"};
    int count = (int)strlen(name->text);
    for (int s = 0; s < COUNT_OF(sets) && count <= 4; s++) {
        const char *letters = gr_string("%.*s", base->type->rows, sets[s]);
        if (name->text[strspn(name->text, letters)])
            continue;
        int *picked = NEW(int, count);
        for (int i = 0; i < count; i++)
            picked[i] = (int)(strchr(letters, name->text[i]) - letters);
        return pick(base, gr_basic_type(base->type->scalar, count, 1), picked, name->at);
    }
    gr_refuse(name->at, "%s has no swizzle '%s'", base->type->name, name->text);
}

expression *gr_member(expression *base, const token *name)
{
    if (is_scalar_or_vector(base->type))
        return swizzle(base, name);
    for (int i = 0; i < base->type->members.count; i++) {
        const member *m = &base->type->members.items[i];
        if (!same(m->name, name->text))
            continue;
        int *picked = NEW(int, m->type->scalars);
        for (int k = 0; k < m->type->scalars; k++)
            picked[k] = m->offset[LAYOUT_PACKED] + k;
        return pick(base, m->type, picked, name->at);
    }
    gr_refuse(name->at, "%s has no member '%s'", base->type->name, name->text);
}

expression *gr_index(expression *base, expression *index)
{
    int count;
    const type *element = gr_element_type(base->type, &count);
    if (!element)
        gr_refuse(index->at, "%s cannot be indexed", base->type->name);
    if (!is_scalar(index->type) || !is_integral(index->type))
        gr_refuse(index->at, "an index must be int or uint, not %s", index->type->name);
    int32_t known = index->constant ? (int32_t)*gr_evaluate_constant(index) : 0;
    if (known < 0 || known >= count)
        gr_refuse(index->at, "the index %d is outside %s", known, base->type->name);
    return gr_node(EXPRESSION_INDEX, element, index->at, 2, (expression *[]){base, index});
}
