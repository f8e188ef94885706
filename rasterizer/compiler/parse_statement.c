#include "rasterizer/compiler/parser.h"

static statement *new_statement(statement_kind kind, location at)
{
    return BOX(statement, .kind = kind, .at = at);
}

static int open_scope(parser *p)
{
    int outer_start = p->scope_start;
    p->scope_start = p->scope.count;
    return outer_start;
}

static void close_scope(parser *p, int outer_start)
{
    p->scope.count = p->scope_start;
    p->scope_start = outer_start;
}

static bool declaration_is_next(const parser *p)
{
    return next_is(p, "const") || (gr_type_is_next(p) && !same(p->next[1].text, "("));
}

/* A declaration or expressions, up to the ';'. */
static void parse_simple(parser *p, statement *block)
{
    bool declares = declaration_is_next(p), read_only = accept(p, "const");
    const type *base = declares ? gr_parse_type(p) : NULL;
    do {
        statement *s = new_statement(base ? STATEMENT_DECLARE : STATEMENT_EXPRESSION, p->next->at);
        if (base) {
            if (base->kind == TYPE_SAMPLER)
                gr_refuse(s->at, "a sampler is a uniform or a parameter, never a local variable");
            s->variable = gr_parse_declarator(p, SYMBOL_LOCAL, base);
            s->variable->read_only = read_only;
            s->value = gr_parse_initializer(p, s->variable);
            gr_declare(p, s->variable);
        } else {
            s->value = gr_parse_expression(p);
        }
        PUSH(block->children, s);
    } while (accept(p, ","));
    gr_expect(p, ";");
}

static expression *parse_condition(parser *p)
{
    return gr_coerce(gr_parse_expression(p), scalar_type(GR_SCALAR_BOOL), "a condition");
}

static void parse_statement(parser *p, statement *block);

static statement *parse_scoped(parser *p)
{
    int outer_start = open_scope(p);
    statement *block = new_statement(STATEMENT_BLOCK, p->next->at);
    if (accept(p, "{"))
        block = gr_parse_block(p);
    else
        parse_statement(p, block);
    close_scope(p, outer_start);
    return block;
}

static statement *parse_if(parser *p, location at)
{
    statement *s = new_statement(STATEMENT_IF, at);
    gr_expect(p, "(");
    s->value = parse_condition(p);
    gr_expect(p, ")");
    s->body = parse_scoped(p);
    s->otherwise = accept(p, "else") ? parse_scoped(p) : NULL;
    return s;
}

static statement *parse_loop(parser *p, const token *keyword)
{
    statement *s = new_statement(STATEMENT_LOOP, keyword->at);
    bool is_for = same(keyword->text, "for");
    int outer_start = open_scope(p);
    gr_expect(p, "(");
    if (is_for && !accept(p, ";"))
        parse_simple(p, s);
    s->value = is_for && next_is(p, ";") ? gr_literal(GR_SCALAR_BOOL, true, s->at) : parse_condition(p);
    if (is_for) {
        gr_expect(p, ";");
        for (bool more = !next_is(p, ")"); more; more = accept(p, ","))
            PUSH(s->steps, gr_parse_expression(p));
    }
    gr_expect(p, ")");
    p->loop_depth++;
    /* In GLSL a loop's braces open no scope of their own. */
    s->body = accept(p, "{") ? gr_parse_block(p) : parse_scoped(p);
    p->loop_depth--;
    close_scope(p, outer_start);
    return s;
}

static statement *parse_jump(parser *p, const token *keyword)
{
    statement *s = new_statement(STATEMENT_DISCARD, keyword->at);
    if (same(keyword->text, "return")) {
        const symbol *function = p->global;
        s->kind = STATEMENT_RETURN;
        p->has_returned = true;
        if (!next_is(p, ";"))
            s->value = gr_coerce(gr_parse_expression(p), function->type,
                                 gr_string("the result of '%s'", function->name));
        else if (function->type->kind != TYPE_VOID)
            gr_refuse(s->at, "'%s' must return a %s", function->name, function->type->name);
    } else if (!same(keyword->text, "discard")) {
        s->kind = same(keyword->text, "break") ? STATEMENT_BREAK : STATEMENT_CONTINUE;
        if (!p->loop_depth)
            gr_refuse(s->at, "'%s' is outside any loop", keyword->text);
    }
    gr_expect(p, ";");
    return s;
}

static void parse_statement(parser *p, statement *block)
{
    const token *first = p->next;
    descend(p);
    if (next_is(p, "{"))
        PUSH(block->children, parse_scoped(p));
    else if (accept(p, "if"))
        PUSH(block->children, parse_if(p, first->at));
    else if (accept(p, "for") || accept(p, "while"))
        PUSH(block->children, parse_loop(p, first));
    else if (gr_is_among(first->text, "return break continue discard"))
        PUSH(block->children, parse_jump(p, p->next++));
    else if (!accept(p, ";"))
        parse_simple(p, block);
    p->nesting--;
}

statement *gr_parse_block(parser *p)
{
    statement *block = new_statement(STATEMENT_BLOCK, p->next[-1].at);
    while (!accept(p, "}")) {
        if (p->next->kind == TOKEN_END)
            gr_refuse(block->at, "this '{' is never closed");
        parse_statement(p, block);
    }
    return block;
}
