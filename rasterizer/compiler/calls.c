/* GLSL's type rules for constructors and overloaded calls (GLSL 4.50, sections 5.4 and 6.1). */
#include "rasterizer/compiler/parser.h"

static void check_components(const type *t, location at, expression_list arguments)
{
    int given = 0, before_last = 0;
    EACH (argument, arguments) {
        if (argument->type->kind != TYPE_BASIC ||
            (is_matrix(t) && is_matrix(argument->type) && arguments.count > 1))
            gr_refuse(argument->at, "%s cannot be made from %s", t->name, argument->type->name);
        before_last = given;
        given += argument->type->scalars;
    }
    if (arguments.count == 1 && (given == 1 || (is_matrix(t) && is_matrix(arguments.items[0]->type))))
        return;
    if (given < t->scalars || before_last >= t->scalars)
        gr_refuse(at, "%s needs %d components, not %d", t->name, t->scalars, given);
}

expression *gr_construct(const type *t, location at, expression_list arguments)
{
    if (t->kind == TYPE_VOID || t->kind == TYPE_SAMPLER)
        gr_refuse(at, "%s has no constructor", t->name);
    if (t->kind == TYPE_BASIC) {
        check_components(t, at, arguments);
        return gr_node(EXPRESSION_CONSTRUCT, t, at, arguments.count, arguments.items);
    }
    if (t->element && !t->length)
        t = gr_array_type(t->element, arguments.count ? arguments.count : 1);
    int wanted = t->element ? t->length : t->members.count;
    if (arguments.count != wanted)
        gr_refuse(at, "%s needs %d values, not %d", t->name, wanted, arguments.count);
    for (int i = 0; i < wanted; i++)
        arguments.items[i] = gr_coerce(arguments.items[i], t->element ? t->element : t->members.items[i].type,
                                       gr_string("value %d of %s", i + 1, t->name));
    return gr_node(EXPRESSION_CONSTRUCT, t, at, arguments.count, arguments.items);
}

/* A function as one call would use it. */
typedef struct candidate {
    symbol *function;
    const type *result, **parameters;
} candidate;

static const type *widen(const type *t, int rows)
{
    return gr_basic_type(t->scalar, rows, 1);
}

/* A componentwise built-in is declared on scalars, and takes vectors of the first unshared argument's
 * size. Its shared parameters are all scalars or all vectors. */
static candidate instantiate(symbol *f, expression_list arguments)
{
    int rows = 1;
    bool shared_are_scalars = true;
    for (int i = arguments.count - 1; i >= 0; i--) {
        const type *given = arguments.items[i]->type;
        if (f->parameters.items[i]->shared)
            shared_are_scalars &= is_scalar(given);
        else if (is_scalar_or_vector(given))
            rows = given->rows;
    }
    candidate c = {f, f->componentwise ? widen(f->type, rows) : f->type, NEW(const type *, arguments.count)};
    for (int i = 0; i < arguments.count; i++) {
        const symbol *parameter = f->parameters.items[i];
        bool widened = f->componentwise && !(parameter->shared && shared_are_scalars);
        c.parameters[i] = widened ? widen(parameter->type, rows) : parameter->type;
    }
    return c;
}

/* Lower is better; -1 if the arguments do not fit. */
static int mismatch(const candidate *c, expression_list arguments)
{
    int total = 0;
    for (int i = 0; i < arguments.count; i++) {
        const type *given = arguments.items[i]->type;
        if (same_type(given, c->parameters[i]))
            continue;
        if (c->function->parameters.items[i]->copied_out || !gr_converts(given, c->parameters[i]))
            return -1;
        total++;
    }
    return total;
}

static const char *signature(const token *name, expression_list arguments)
{
    text types = {0};
    EACH (argument, arguments)
        gr_print(&types, "%s%s", types.length ? ", " : "", argument->type->name);
    return gr_string("%s(%s)", name->text, contents(&types));
}

static candidate resolve(const parser *p, const token *name, expression_list arguments)
{
    const symbol *visible = gr_look_up(p, name->text);
    if (!visible && same(name->text, p->global->name))
        gr_refuse(name->at, "'%s' calls itself, and shaders cannot recurse", name->text);
    if (!visible)
        gr_refuse(name->at, "no function '%s' is defined before this line", name->text);
    if (visible->kind != SYMBOL_FUNCTION)
        gr_refuse(name->at, "'%s' is a variable here, which hides any function of that name", name->text);
    candidate best = {0};
    int least = 0;
    bool ambiguous = false;
    EACH (f, p->scope) {
        if (f->kind != SYMBOL_FUNCTION || f->parameters.count != arguments.count ||
            !same(f->name, name->text))
            continue;
        candidate c = instantiate(f, arguments);
        int cost = mismatch(&c, arguments);
        if (cost < 0 || (best.function && cost > least))
            continue;
        ambiguous = best.function && cost == least;
        best = c;
        least = cost;
    }
    if (!best.function)
        gr_refuse(name->at, "there is no function %s", signature(name, arguments));
    if (ambiguous)
        gr_refuse(name->at, "the call %s fits several overloads equally", signature(name, arguments));
    return best;
}

expression *gr_call(parser *p, const token *name, expression_list arguments)
{
    candidate c = resolve(p, name, arguments);
    for (int i = 0; i < arguments.count; i++) {
        const symbol *parameter = c.function->parameters.items[i];
        if (parameter->copied_out)
            gr_check_assignable(arguments.items[i]);
        if (c.function->builtin && same(parameter->name, "offset") && !arguments.items[i]->constant)
            gr_refuse(arguments.items[i]->at, "a texel offset must be a constant expression");
        arguments.items[i] = gr_coerce(arguments.items[i], c.parameters[i], "an argument");
    }
    gr_note_use(p, c.function, name->at);
    expression *e = gr_node(EXPRESSION_CALL, c.result, name->at, arguments.count, arguments.items);
    e->symbol = c.function;
    e->constant &= c.function->builtin;
    return e;
}
