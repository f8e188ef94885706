/* The integer expression of an #if. */
#include "rasterizer/compiler/tokens.h"
#include <stdlib.h>

typedef struct reader {
    const token *next;
    int depth;
} reader;

static int64_t apply(const token *symbol, int64_t a, int64_t b)
{
    const char *op = symbol->text;
    if (gr_is_among(op, "/ %") && !b)
        gr_refuse(symbol->at, "#if divides by zero");
    const struct {
        const char *op;
        int64_t result;
    } results[] = {
        {"||", a || b},        {"&&", a && b},       {"|", a | b},   {"^", a ^ b},
        {"&", a & b},          {"==", a == b},       {"!=", a != b}, {"<", a < b},
        {">", a > b},          {"<=", a <= b},       {">=", a >= b}, {"<<", a * ((int64_t)1 << (b & 31))},
        {">>", a >> (b & 31)}, {"+", a + b},         {"-", a - b},   {"*", a * b},
        {"/", b ? a / b : 0},  {"%", b ? a % b : 0},
    };
    for (int i = 0; i < COUNT_OF(results); i++)
        if (same(op, results[i].op))
            return (int32_t)results[i].result;
    gr_refuse(symbol->at, "#if has no operator '%s'", op);
}

static int64_t binary(reader *r, int weakest);

static int64_t operand(reader *r)
{
    const token *t = r->next++;
    if (++r->depth > MAX_NESTING)
        gr_refuse(t->at, "#if is nested too deeply");
    int64_t result;
    if (same(t->text, "(")) {
        result = binary(r, 1);
        if (!same(r->next++->text, ")"))
            gr_refuse(t->at, "this '(' is never closed");
    } else if (gr_is_among(t->text, "! - + ~")) {
        int64_t a = operand(r);
        result = *t->text == '!' ? !a : *t->text == '-' ? -a : *t->text == '~' ? ~a : a;
    } else if (t->kind == TOKEN_NAME) {
        gr_refuse(t->at, "'%s' is not a macro; #if needs defined(%s) to test for one", t->text, t->text);
    } else {
        char *end;
        result = strtoll(t->text, &end, 0);
        if (t->kind != TOKEN_NUMBER || *end)
            gr_refuse(t->at, "#if needs an integer here");
    }
    r->depth--;
    return (int32_t)result;
}

static int64_t binary(reader *r, int weakest)
{
    int64_t result = operand(r);
    while (gr_precedence(r->next) >= weakest) {
        const token *symbol = r->next++;
        result = apply(symbol, result, binary(r, gr_precedence(symbol) + 1));
    }
    return result;
}

bool gr_evaluate_condition(token_list line, location at)
{
    PUSH(line, (token){.text = "", .at = at});
    reader r = {line.items};
    int64_t result = binary(&r, 1);
    if (r.next->kind != TOKEN_END)
        gr_refuse(r.next->at, "unexpected '%s' in #if", r.next->text);
    return result != 0;
}
