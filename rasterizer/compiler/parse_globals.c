/* The top level of a file. */
#include "rasterizer/compiler/parser.h"

extern const char gr_text_builtins_glsl[];

static void add_global(parser *p, symbol *s)
{
    gr_declare(p, s);
    PUSH(p->shader->globals, s);
}

static void parse_struct(parser *p)
{
    symbol *s = gr_parse_declarator(p, SYMBOL_STRUCT, scalar_type(GR_SCALAR_INT));
    type *structure = gr_struct_type(s->name);
    gr_expect(p, "{");
    do {
        const type *base = gr_parse_type(p);
        do {
            const symbol *m = gr_parse_declarator(p, SYMBOL_LOCAL, base);
            if (base->kind == TYPE_SAMPLER || !m->type->scalars)
                gr_refuse(m->at, "a member cannot be a sampler or an array with no size");
            for (int i = 0; i < structure->members.count; i++)
                if (same(structure->members.items[i].name, m->name))
                    gr_refuse(m->at, "'%s' already has a member '%s'", s->name, m->name);
            gr_add_member(structure, m->name, m->type);
            if (structure->scalars > MAX_TYPE_SCALARS)
                gr_refuse(m->at, "a struct holds at most %d scalars", MAX_TYPE_SCALARS);
        } while (accept(p, ","));
        gr_expect(p, ";");
    } while (!accept(p, "}"));
    gr_expect(p, ";");
    s->type = structure;
    add_global(p, s);
}

static void parse_constants(parser *p)
{
    const type *base = gr_parse_type(p);
    do {
        symbol *s = gr_parse_declarator(p, SYMBOL_CONSTANT, base);
        s->read_only = true;
        gr_parse_initializer(p, s);
        if (!s->bits)
            gr_refuse(s->at, "the value of '%s' may use only literals, constants and built-in functions",
                      s->name);
        add_global(p, s);
    } while (accept(p, ","));
    gr_expect(p, ";");
}

static void check_interface_type(const symbol *s)
{
    const type *t = s->type;
    bool floats = is_scalar_or_vector(t) && t->scalar == GR_SCALAR_FLOAT;
    if (s->option && !gr_is_among(t->name, "int bool"))
        gr_refuse(s->at, "an option is an int or a bool, not %s", t->name);
    if ((s->kind == SYMBOL_ATTRIBUTE || s->kind == SYMBOL_OUTPUT) && !floats)
        gr_refuse(s->at, "'%s' must be a float, vec2, vec3 or vec4, not %s", s->name, t->name);
    if (s->kind == SYMBOL_VARYING && !(is_scalar_or_vector(t) && is_numeric(t)))
        gr_refuse(s->at, "a varying is a scalar or vector of numbers, not %s", t->name);
    if (s->kind == SYMBOL_VARYING && !floats && s->interpolation != GR_FLAT)
        gr_refuse(s->at, "the integer varying '%s' must be flat", s->name);
}

static void parse_interface(parser *p)
{
    gr_interpolation interpolation = accept(p, "flat")            ? GR_FLAT
                                     : accept(p, "noperspective") ? GR_NOPERSPECTIVE
                                                                  : GR_SMOOTH;
    if (interpolation != GR_SMOOTH && !next_is(p, "varying"))
        gr_expected(p, "'varying'");
    const char *keyword = p->next++->text;
    const type *base = gr_parse_type(p);
    symbol_kind kind = same(keyword, "attribute")   ? SYMBOL_ATTRIBUTE
                       : same(keyword, "varying")   ? SYMBOL_VARYING
                       : same(keyword, "out")       ? SYMBOL_OUTPUT
                       : base->kind == TYPE_SAMPLER ? SYMBOL_TEXTURE
                                                    : SYMBOL_UNIFORM;
    do {
        symbol *s = gr_parse_declarator(p, kind, base);
        s->interpolation = interpolation;
        s->option = same(keyword, "option");
        s->read_only = kind != SYMBOL_VARYING && kind != SYMBOL_OUTPUT;
        s->barred[GR_STAGE_VERTEX] = kind == SYMBOL_OUTPUT;
        s->barred[GR_STAGE_FRAGMENT] = kind == SYMBOL_ATTRIBUTE;
        check_interface_type(s);
        add_global(p, s);
    } while (accept(p, ","));
    gr_expect(p, ";");
}

static symbol *parse_parameter(parser *p)
{
    bool shared = p->in_builtins && accept(p, "shared"), read_only = accept(p, "const");
    const char *direction = gr_is_among(p->next->text, "in out inout") ? p->next++->text : "in";
    symbol *s = gr_parse_declarator(p, SYMBOL_LOCAL, gr_parse_type(p));
    s->shared = shared;
    s->read_only = read_only || s->type->kind == TYPE_SAMPLER;
    s->copied_in = !same(direction, "out");
    s->copied_out = !same(direction, "in");
    if (s->read_only && s->copied_out)
        gr_refuse(s->at, "'%s' is read-only, so it cannot be '%s'", s->name, direction);
    gr_declare(p, s);
    return s;
}

static void parse_function(parser *p)
{
    bool componentwise = p->in_builtins && accept(p, "componentwise");
    symbol *f = gr_parse_declarator(p, SYMBOL_FUNCTION, gr_parse_type(p));
    if (!accept(p, "("))
        gr_refuse(f->at, "the global '%s' must be const, uniform, option, attribute, varying or out",
                  f->name);
    if (f->type->kind == TYPE_SAMPLER)
        gr_refuse(f->at, "a function cannot return a sampler");
    f->componentwise = componentwise;
    p->global->name = f->name;
    p->global->type = f->type;
    p->scope_start = p->scope.count;
    p->next += next_is(p, "void") && same(p->next[1].text, ")");
    for (bool more = !next_is(p, ")"); more; more = accept(p, ","))
        PUSH(f->parameters, parse_parameter(p));
    gr_expect(p, ")");
    if (!p->in_builtins && next_is(p, ";"))
        gr_refuse(f->at, "the dialect has no prototypes; define '%s' before its first use", f->name);
    if (!accept(p, ";")) {
        gr_expect(p, "{");
        p->has_returned = false;
        f->body = gr_parse_block(p);
        if (!p->has_returned && f->type->kind != TYPE_VOID)
            gr_refuse(f->at, "'%s' never returns its %s", f->name, f->type->name);
    }
    p->scope.count = p->scope_start;
    p->scope_start = 0;
    add_global(p, f);
}

static void parse_global(parser *p)
{
    symbol collector = {.name = ""};
    int first_token = (int)(p->next - p->tokens), first_global = p->shader->globals.count;
    p->global = &collector;
    if (accept(p, "struct"))
        parse_struct(p);
    else if (accept(p, "const"))
        parse_constants(p);
    else if (gr_is_among(p->next->text, "uniform option attribute varying flat noperspective out"))
        parse_interface(p);
    else if (next_is(p, "in"))
        gr_refuse(p->next->at, "declare an input as 'attribute' or 'varying', not 'in'");
    else if (!accept(p, ";"))
        parse_function(p);
    for (int i = first_global; i < p->shader->globals.count; i++) {
        symbol *s = p->shader->globals.items[i];
        s->first_token = first_token;
        s->last_token = (int)(p->next - p->tokens) - 1;
        s->uses = collector.uses;
    }
    p->global = NULL;
}

static void parse_file(parser *p, preprocessor *pp, const source *file)
{
    gr_preprocess(pp, file);
    location end = pp->tokens.count ? pp->tokens.items[pp->tokens.count - 1].at : (location){file};
    PUSH(pp->tokens, (token){.text = "", .at = end});
    p->tokens = p->next = pp->tokens.items;
    while (p->next->kind != TOKEN_END)
        parse_global(p);
}

static void declare_system_variables(parser *p)
{
    static const struct {
        const char *name, *type;
        gr_stage stage;
        bool written;
    } variables[] = {
        {"gl_Position", "vec4", GR_STAGE_VERTEX, true}, {"gl_VertexID", "int", GR_STAGE_VERTEX},
        {"gl_InstanceID", "int", GR_STAGE_VERTEX},      {"gl_FragCoord", "vec4", GR_STAGE_FRAGMENT},
        {"gl_FrontFacing", "bool", GR_STAGE_FRAGMENT},  {"gl_FragDepth", "float", GR_STAGE_FRAGMENT, true},
    };
    for (int i = 0; i < COUNT_OF(variables); i++) {
        symbol *s = BOX(symbol, .kind = SYMBOL_SYSTEM, .name = variables[i].name,
                        .type = gr_builtin_type(variables[i].type), .read_only = !variables[i].written);
        s->barred[!variables[i].stage] = true;
        add_global(p, s);
    }
}

module *gr_parse(preprocessor *pp, const source *file)
{
    static const source builtins = {"builtins.glsl", gr_text_builtins_glsl};
    parser p = {.shader = BOX(module, .file = file, .input = pp), .in_builtins = true};
    declare_system_variables(&p);
    parse_file(&p, NEW(preprocessor, 1), &builtins);
    p.in_builtins = false;
    parse_file(&p, pp, file);
    return p.shader;
}
