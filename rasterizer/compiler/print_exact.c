/* A stage as GLSL that does just what the C does. Every value is `precise`, conditions too, since
 * `precise` does not reach back through one. The uniform block is read as plain words. */
#include "rasterizer/compiler/print.h"
#include <math.h>

extern const char gr_text_exact_glsl[];

typedef struct glsl_printer {
    text code;
    int depth;
    bool discards;
} glsl_printer;

static const char *const kind_names[] = {"float", "uint", "bool"};

static const char *from_word(value_kind kind, const char *word)
{
    return gr_string(kind == KIND_FLOAT  ? "uintBitsToFloat(%s)"
                     : kind == KIND_BOOL ? "(%s != 0u)"
                                         : "%s",
                     word);
}

static const char *constant(const instruction *x)
{
    float number = float_of(x->bits);
    if (x->kind == KIND_BOOL)
        return x->bits ? "true" : "false";
    if (x->kind == KIND_FLOAT && (isnormal(number) || !x->bits))
        return gr_string(number < 0 ? "(%s)" : "%s", gr_float_digits(number));
    return from_word(x->kind, gr_string("%uu", x->bits));
}

static const char *expression_of(const instruction *x);

static const char *name_of(const instruction *x)
{
    if (x->op == OP_CHANNEL)
        return gr_string("_%d.%c", operand(x, 0)->id, "xyzw"[x->bits]);
    if (x->op == OP_RESULT)
        return name_of(operand(x, 0));
    return x->block ? gr_string("_%d", x->id) : expression_of(x);
}

static const char *load(const instruction *x)
{
    int offset = x->offset[LAYOUT_STD140];
    if (!x->operands.count)
        return gr_string("gr_words[%d].%c", offset / 4, "xyzw"[offset % 4]);
    const instruction *moved = operand(x, LAYOUT_STD140);
    if (x->table)
        return gr_string("gr_table_%d[%s]", x->table->id, name_of(moved));
    bool whole_vectors = moved->op == OP_INT_MULTIPLY && operand(moved, 1)->op == OP_CONSTANT &&
                         operand(moved, 1)->bits % 4 == 0;
    if (whole_vectors)
        return gr_string("gr_words[%s / 4u + %du].%c", name_of(moved), offset / 4, "xyzw"[offset % 4]);
    return gr_string("gr_words[(%s + %du) / 4u][(%s + %du) %% 4u]", name_of(moved), offset, name_of(moved),
                     offset);
}

/* The lookup's operands from `first` to `last` that it has, as one vector. */
static const char *vector_of(const instruction *x, int first, int last)
{
    text components = {0};
    int count = 0;
    for (int i = first; i <= last; i++)
        if (operand(x, i) && i != LOOKUP_LOD)
            gr_print(&components, "%s%s", count++ ? ", " : "", name_of(operand(x, i)));
    return gr_string("%svec%d(%s)", operand(x, first)->kind == KIND_INT ? "i" : "", count,
                     contents(&components));
}

static const char *lookup(const instruction *x)
{
    const type *sampler = x->texture->type;
    const instruction *lod = operand(x, LOOKUP_LOD);
    const char *function = "texture", *rest = "", *offset = "";
    if (x->op == OP_FETCH || x->op == OP_FETCH_OWN) {
        function = "texelFetch";
        rest = gr_string(", int(%s)", lod ? name_of(lod) : "0");
    } else if (x->op == OP_SAMPLE_GRAD) {
        function = "textureGrad";
        rest = gr_string(", %s, %s", vector_of(x, LOOKUP_DDX, LOOKUP_DDX + 2),
                         vector_of(x, LOOKUP_DDY, LOOKUP_DDY + 2));
    } else if (x->op == OP_SAMPLE_LOD && !(sampler->shadow && sampler->texture_kind == GR_TEXTURE_CUBE)) {
        function = "textureLod";
        rest = gr_string(", %s", lod ? name_of(lod) : "0.0");
    }
    if (x->op != OP_FETCH_OWN && (x->offset[0] || x->offset[1]))
        offset = gr_string(", ivec2(%d, %d)", x->offset[0], x->offset[1]);
    return gr_string("vec4(%s%s(%s, %s%s%s))", function, *offset ? "Offset" : "", x->texture->name,
                     vector_of(x, LOOKUP_COORD, LOOKUP_REFERENCE), rest, offset);
}

static const char *expression_of(const instruction *x)
{
    if (x->op == OP_CONSTANT)
        return constant(x);
    if (x->op == OP_INPUT)
        return gr_string(x->port->scalar == GR_SCALAR_INT ? "uint(%s)" : "%s", x->port->glsl);
    if (x->op == OP_LOAD)
        return from_word(x->kind, load(x));
    if (x->op == OP_TEXTURE_SIZE)
        return gr_string("uint(textureSize(%s, int(%s))[%u])", x->texture->name, name_of(operand(x, 0)),
                         x->bits);
    if (is_lookup(x))
        return lookup(x);
    const char *operands[3] = {0};
    for (int i = 0; i < x->operands.count; i++)
        operands[i] = name_of(operand(x, i));
    return gr_fill_in(gr_operations[x->op].glsl, operands);
}

static void line(glsl_printer *g, const char *code)
{
    gr_print(&g->code, "%*s%s\n", 4 * g->depth, "", code);
}

static void define(glsl_printer *g, const instruction *x, const char *suffix, const char *initial)
{
    line(g, gr_string("precise %s _%d%s = %s;", is_lookup(x) ? "vec4" : kind_names[x->kind], x->id, suffix,
                      initial));
}

static void print_block(glsl_printer *g, const block *b);

static void print_region(glsl_printer *g, const instruction *region)
{
    int id = region->id;
    instruction_list phis = {0};
    EACH (phi, region->body->phis)
        if (phi->is.live)
            PUSH(phis, phi);
    EACH (phi, phis)
        define(g, phi, "", name_of(operand(phi, 0)));
    if (region->op == OP_IF) {
        line(g, gr_string("if (%s) {", name_of(operand(region, 0))));
    } else {
        line(g, gr_string("precise bool _%d_runs = %s;", id, name_of(operand(region, 0))));
        line(g, gr_string("for (int _%d = 0; _%d_runs && _%d < %d; _%d++) {", id, id, id, MAX_LOOP_ITERATIONS,
                          id));
    }
    g->depth++;
    print_block(g, region->body);
    EACH (phi, phis)
        define(g, phi, "_next", name_of(operand(phi, 1)));
    if (region->op == OP_LOOP)
        line(g, gr_string("_%d_runs = %s;", id, name_of(operand(region, 1))));
    EACH (phi, phis)
        line(g, gr_string("_%d = _%d_next;", phi->id, phi->id));
    g->depth--;
    line(g, "}");
}

/* The fragment is killed at the end, so that it serves as a helper until then. */
static void print_discard(glsl_printer *g, const instruction *x)
{
    text condition = {0};
    EACH (guard, x->operands)
        gr_print(&condition, "%s%s", condition.length ? " && " : "", name_of(guard));
    line(g,
         gr_string("gr_discarded = gr_discarded || (%s);", condition.length ? contents(&condition) : "true"));
    g->discards = true;
}

static void print_block(glsl_printer *g, const block *b)
{
    EACH (x, b->instructions) {
        if (!x->is.live || x->op == OP_CHANNEL || x->op == OP_RESULT)
            continue;
        if (is_region(x))
            print_region(g, x);
        else if (x->op == OP_DISCARD)
            print_discard(g, x);
        else if (x->op == OP_OUTPUT)
            line(g, gr_string(x->port->scalar == GR_SCALAR_INT ? "%s = int(%s);" : "%s = %s;", x->port->glsl,
                              name_of(operand(x, 0))));
        else
            define(g, x, "", expression_of(x));
    }
}

const char *gr_print_exact_glsl(const module *shader, program *p)
{
    gr_analyze(p, TARGET_GLSL);
    glsl_printer g = {.depth = 1};
    print_block(&g, &p->root);
    if (p->stage == GR_STAGE_VERTEX)
        gr_print(&g.code, GLSL_POINT_SIZE);
    const char *body = contents(&g.code);

    text out = {0};
    gr_print(&out, "#version 450\n\n");
    if (strstr(body, "gr_divide") || strstr(body, "gr_sqrt"))
        gr_print(&out, "%s\n", gr_text_exact_glsl);
    if (shader->uniforms.count)
        gr_print(&out, GLSL_BLOCK_START "    uvec4 gr_words[%d];\n};\n",
                 shader->uniform_block->std140_words / 4);
    gr_print_glsl_interface(&out, shader, p->stage, true);
    EACH (t, p->tables) {
        gr_print(&out, "const uint gr_table_%d[] = uint[](", t->id);
        for (int i = 0; i < t->length; i++)
            gr_print(&out, "%uu%s", t->words[i], i + 1 < t->length ? ", " : ");\n");
    }
    gr_print(&out, "\nvoid main()\n{\n%s%s%s}\n", g.discards ? "    bool gr_discarded = false;\n" : "", body,
             g.discards ? "    if (gr_discarded)\n        discard;\n" : "");
    return contents(&out);
}
