#include "rasterizer/compiler/parser.h"
#include <math.h>
#include <stdlib.h>

static expression *number(const token *t)
{
    char *end;
    if (!strpbrk(t->text, "xX") && strpbrk(t->text, ".eE")) {
        float value = strtof(t->text, &end);
        if (*end && !gr_is_among(end, "f F"))
            gr_refuse(t->at, "'%s' is not a number", t->text);
        if (isinf(value))
            gr_refuse(t->at, "%s is too large for a float", t->text);
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        return gr_literal(GR_SCALAR_FLOAT, isnormal(value) ? bits : 0, t->at);
    }
    unsigned long long value = strtoull(t->text, &end, 0);
    if (*end && !gr_is_among(end, "u U"))
        gr_refuse(t->at, "'%s' is not a number", t->text);
    if (value > UINT32_MAX)
        gr_refuse(t->at, "%s does not fit in 32 bits", t->text);
    return gr_literal(*end ? GR_SCALAR_UINT : GR_SCALAR_INT, (uint32_t)value, t->at);
}

static expression_list arguments(parser *p)
{
    expression_list list = {0};
    gr_expect(p, "(");
    if (accept(p, ")"))
        return list;
    do
        PUSH(list, gr_parse_expression(p));
    while (accept(p, ","));
    gr_expect(p, ")");
    return list;
}

static expression *variable(parser *p, const token *name)
{
    symbol *s = gr_look_up(p, name->text);
    if (!s && p->next->kind == TOKEN_NAME)
        gr_refuse(name->at, "'%s' is not a type of the dialect", name->text);
    if (!s)
        gr_refuse(name->at, "'%s' is not declared", name->text);
    if (s->kind == SYMBOL_FUNCTION)
        gr_refuse(name->at, "'%s' is a function, not a variable", name->text);
    gr_note_use(p, s, name->at);
    expression *e = gr_node(EXPRESSION_VARIABLE, s->type, name->at, 0, NULL);
    e->symbol = s;
    e->constant = s->bits != NULL;
    return e;
}

static expression *primary(parser *p)
{
    const token *t = p->next;
    if (accept(p, "(")) {
        expression *inner = gr_parse_expression(p);
        gr_expect(p, ")");
        return inner;
    }
    if (accept(p, "true") || accept(p, "false"))
        return gr_literal(GR_SCALAR_BOOL, same(t->text, "true"), t->at);
    if (t->kind == TOKEN_NUMBER)
        return number(p->next++);
    if (gr_type_is_next(p)) {
        const type *constructed = gr_parse_type(p);
        return gr_construct(constructed, t->at, arguments(p));
    }
    if (t->kind != TOKEN_NAME || gr_is_among(t->text, "switch do else"))
        gr_expected(p, "an expression");
    p->next++;
    return next_is(p, "(") ? gr_call(p, t, arguments(p)) : variable(p, t);
}

static expression *increment(const token *op, expression *target)
{
    return gr_assignment(*op->text == '+' ? "+" : "-", op->at, target, gr_literal(GR_SCALAR_INT, 1, op->at));
}

static expression *after_dot(parser *p, expression *base)
{
    if (p->next->kind != TOKEN_NAME)
        gr_expected(p, "a member or a swizzle");
    const token *name = p->next++;
    int length;
    if (!same(name->text, "length") || !gr_element_type(base->type, &length) || !accept(p, "("))
        return gr_member(base, name);
    gr_expect(p, ")");
    return gr_literal(GR_SCALAR_INT, (uint32_t)length, name->at);
}

static expression *postfix(parser *p)
{
    for (expression *e = primary(p);;) {
        if (accept(p, ".")) {
            e = after_dot(p, e);
        } else if (accept(p, "[")) {
            e = gr_index(e, gr_parse_expression(p));
            gr_expect(p, "]");
        } else if (next_is(p, "++") || next_is(p, "--")) {
            e = increment(p->next++, e);
            e->yields_old_value = true;
        } else {
            return e;
        }
    }
}

static expression *unary(parser *p)
{
    if (!gr_is_among(p->next->text, "+ - ! ~ ++ --"))
        return postfix(p);
    descend(p);
    const token *op = p->next++;
    expression *operand = unary(p);
    p->nesting--;
    return op->text[1] ? increment(op, operand) : gr_unary(op, operand);
}

static expression *binary(parser *p, int weakest)
{
    expression *e = unary(p);
    while (gr_precedence(p->next) >= weakest) {
        const token *op = p->next++;
        e = gr_binary(op->text, op->at, e, binary(p, gr_precedence(op) + 1));
    }
    return e;
}

expression *gr_parse_expression(parser *p)
{
    descend(p);
    expression *e = binary(p, 1);
    const token *op = p->next;
    if (accept(p, "?")) {
        expression *if_true = gr_parse_expression(p);
        gr_expect(p, ":");
        e = gr_choice(op->at, e, if_true, gr_parse_expression(p));
    } else if (gr_is_among(op->text, "= += -= *= /= %= <<= >>= &= |= ^=")) {
        p->next++;
        const char *arithmetic = gr_string("%.*s", (int)strlen(op->text) - 1, op->text);
        e = gr_assignment(arithmetic, op->at, e, gr_parse_expression(p));
    }
    p->nesting--;
    return e;
}
