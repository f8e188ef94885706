/* What the parts of the parser share. */
#ifndef GR_COMPILER_PARSER_H
#define GR_COMPILER_PARSER_H

#include "rasterizer/compiler/syntax.h"

typedef struct parser {
    module *shader;
    const token *tokens, *next;
    bool in_builtins;
    symbol_list scope; /* all that is visible, the innermost last */
    int scope_start;   /* of the innermost block */
    symbol *global;    /* the one being declared, which collects uses */
    bool has_returned;
    int loop_depth, nesting;
} parser;

static inline bool next_is(const parser *p, const char *word)
{
    return same(p->next->text, word);
}

static inline bool accept(parser *p, const char *word)
{
    bool found = next_is(p, word);
    p->next += found;
    return found;
}

static inline void descend(parser *p)
{
    if (++p->nesting > MAX_NESTING)
        gr_refuse(p->next->at, "the code is nested too deeply");
}

/* parse_names.c */
_Noreturn void gr_expected(const parser *p, const char *what);
void gr_expect(parser *p, const char *word);
symbol *gr_look_up(const parser *p, const char *name);
void gr_note_use(parser *p, symbol *target, location at);
bool gr_type_is_next(const parser *p);
const type *gr_parse_type(parser *p);
/* A new name, and its array size if any. The symbol is not yet visible. */
symbol *gr_parse_declarator(parser *p, symbol_kind kind, const type *base);
void gr_declare(parser *p, symbol *s);
/* The part from the '=' on, or NULL. It completes the variable's type, and a constant's bits. */
expression *gr_parse_initializer(parser *p, symbol *variable);

/* parse_expression.c */
expression *gr_parse_expression(parser *p);

/* parse_statement.c: the statements up to and including a '}', in the current scope. */
statement *gr_parse_block(parser *p);

/* typing.c: each checks its operands. */
expression *gr_node(expression_kind kind, const type *t, location at, int count, expression *const *operands);
expression *gr_literal(gr_scalar scalar, uint32_t bits, location at);
bool gr_converts(const type *from, const type *to);
/* `purpose` completes "... must be vec3, not float". */
expression *gr_coerce(expression *e, const type *to, const char *purpose);
void gr_check_assignable(const expression *e);
expression *gr_unary(const token *op, expression *a);
expression *gr_binary(const char *op, location at, expression *a, expression *b);
expression *gr_choice(location at, expression *condition, expression *a, expression *b);
expression *gr_assignment(const char *op, location at, expression *target, expression *value);
expression *gr_member(expression *base, const token *name);
expression *gr_index(expression *base, expression *index);

/* calls.c */
expression *gr_construct(const type *t, location at, expression_list arguments);
expression *gr_call(parser *p, const token *name, expression_list arguments);

#endif
