/* Scopes, types and declarators. */
#include "rasterizer/compiler/parser.h"

static const char keywords[] = "attribute break const continue discard else false flat for if in inout "
                               "noperspective option out return struct true uniform varying while";

/* A driver would refuse these as names in the native GLSL. */
static const char reserved[] =
    "active asm atomic_uint buffer case cast centroid class coherent common default dmat2 dmat3 dmat4 do "
    "double "
    "dvec2 dvec3 dvec4 enum extern external filter fixed fvec2 fvec3 fvec4 goto half highp hvec2 hvec3 hvec4 "
    "image1D image2D image3D imageCube inline input interface invariant layout long lowp main mat2x2 mat2x3 "
    "mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 mediump namespace noinline output partition patch "
    "precise precision public readonly resource restrict sample sampler sampler1D sampler2DArray sampler2DMS "
    "samplerShadow shared short sizeof smooth static subroutine superp switch template texture1D texture2D "
    "texture3D textureCube this typedef union unsigned using volatile writeonly";

void gr_expected(const parser *p, const char *what)
{
    const token *t = p->next;
    if (t->kind == TOKEN_END)
        gr_refuse(t->at, "expected %s, but the file ends", what);
    if (gr_is_among(t->text, reserved))
        gr_refuse(t->at, "'%s' is a reserved word of GLSL that the dialect does not use", t->text);
    gr_refuse(t->at, "expected %s before '%s'", what, t->text);
}

void gr_expect(parser *p, const char *word)
{
    if (!accept(p, word))
        gr_expected(p, gr_string("'%s'", word));
}

symbol *gr_look_up(const parser *p, const char *name)
{
    for (int i = p->scope.count - 1; i >= 0; i--)
        if (same(p->scope.items[i]->name, name))
            return p->scope.items[i];
    return NULL;
}

void gr_note_use(parser *p, symbol *target, location at)
{
    if (target->kind != SYMBOL_LOCAL)
        PUSH(p->global->uses, (use){target, at});
}

bool gr_type_is_next(const parser *p)
{
    const symbol *s = gr_look_up(p, p->next->text);
    return s ? s->kind == SYMBOL_STRUCT : gr_builtin_type(p->next->text) != NULL;
}

static const type *parse_array_size(parser *p, const type *element)
{
    location at = p->next->at;
    if (!accept(p, "["))
        return element;
    if (element->kind != TYPE_BASIC && element->kind != TYPE_STRUCT)
        gr_refuse(at, "the dialect has no arrays of %s", element->element ? "arrays" : element->name);
    if (accept(p, "]"))
        return gr_array_type(element, 0);
    const expression *size = gr_parse_expression(p);
    gr_expect(p, "]");
    if (!size->constant || !is_scalar(size->type) || !is_integral(size->type))
        gr_refuse(at, "an array's size must be a constant integer");
    int32_t length = (int32_t)*gr_evaluate_constant(size), most = MAX_TYPE_SCALARS / element->scalars;
    if (length < 1 || length > most)
        gr_refuse(at, "an array of %s holds 1 to %d elements, not %d", element->name, most, length);
    return parse_array_size(p, gr_array_type(element, length));
}

const type *gr_parse_type(parser *p)
{
    if (!gr_type_is_next(p))
        gr_expected(p, "a type");
    const token *name = p->next++;
    symbol *structure = gr_look_up(p, name->text);
    if (structure)
        gr_note_use(p, structure, name->at);
    return parse_array_size(p, structure ? structure->type : gr_builtin_type(name->text));
}

symbol *gr_parse_declarator(parser *p, symbol_kind kind, const type *base)
{
    const token *name = p->next;
    if (name->kind != TOKEN_NAME || gr_is_among(name->text, reserved))
        gr_expected(p, "a name");
    if (gr_is_among(name->text, keywords) || gr_builtin_type(name->text))
        gr_refuse(name->at, "'%s' is a keyword and cannot be a name", name->text);
    bool like_temporary = name->text[0] == '_' && !name->text[1 + strspn(name->text + 1, "0123456789")];
    if (!p->in_builtins &&
        (starts_with(name->text, "gl_") || starts_with(name->text, "gr_") || like_temporary))
        gr_refuse(name->at, "'%s' is reserved, as are all names like gl_x, gr_x and _1", name->text);
    p->next++;
    if (base->kind == TYPE_VOID && !next_is(p, "("))
        gr_refuse(name->at, "'%s' cannot be void", name->text);
    return BOX(symbol, .kind = kind, .name = name->text, .type = parse_array_size(p, base), .at = name->at,
               .builtin = p->in_builtins);
}

static bool overloads(const symbol *a, const symbol *b)
{
    if (a->kind != SYMBOL_FUNCTION || b->kind != SYMBOL_FUNCTION)
        return false;
    for (int i = 0; i < a->parameters.count && i < b->parameters.count; i++)
        if (!same_type(a->parameters.items[i]->type, b->parameters.items[i]->type))
            return true;
    return a->parameters.count != b->parameters.count;
}

void gr_declare(parser *p, symbol *s)
{
    if (s->type->kind == TYPE_ARRAY && !s->type->length)
        gr_refuse(s->at, "the array '%s' needs a size", s->name);
    for (int i = p->scope_start; i < p->scope.count; i++) {
        const symbol *earlier = p->scope.items[i];
        if (!same(earlier->name, s->name))
            continue;
        if (earlier->builtin && !s->builtin)
            gr_refuse(s->at, "'%s' is a built-in function", s->name);
        if (!overloads(earlier, s))
            gr_refuse(s->at, "'%s' is already declared, at %s:%d", s->name, earlier->at.file->path,
                      earlier->at.line);
    }
    PUSH(p->scope, s);
}

expression *gr_parse_initializer(parser *p, symbol *variable)
{
    if (!accept(p, "=")) {
        if (variable->read_only)
            gr_refuse(variable->at, "the constant '%s' needs a value", variable->name);
        return NULL;
    }
    if (next_is(p, "{"))
        gr_refuse(p->next->at, "initialize with a constructor, such as float[](1.0, 2.0), not with braces");
    expression *value = gr_parse_expression(p);
    const type *t = variable->type;
    if (t->element && !t->length && value->type->element)
        variable->type = gr_array_type(t->element, value->type->length);
    value = gr_coerce(value, variable->type, gr_string("the value of '%s'", variable->name));
    if (variable->read_only && value->constant)
        variable->bits = gr_evaluate_constant(value);
    return value;
}
