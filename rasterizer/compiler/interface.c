/* What each stage reaches, and so what the shader declares to the pipeline. */
#include "rasterizer/api/limits.h"
#include "rasterizer/compiler/syntax.h"

static const char *const entry_names[] = {"vertex", "fragment"};

symbol *gr_find_global(const module *shader, const char *name)
{
    EACH (s, shader->globals)
        if (same(s->name, name))
            return s;
    return NULL;
}

static void reach(symbol *s, gr_stage stage)
{
    if (s->reached[stage])
        return;
    s->reached[stage] = true;
    for (int i = 0; i < s->uses.count; i++) {
        const use *u = &s->uses.items[i];
        if (u->target->barred[stage])
            gr_refuse(u->at, "'%s' exists only in %s(), but %s() reaches this line", u->target->name,
                      entry_names[!stage], entry_names[stage]);
        reach(u->target, stage);
    }
}

static symbol_list gather(const module *shader, symbol_kind kind, int most, const char *plural)
{
    symbol_list list = {0};
    EACH (s, shader->globals) {
        if (s->kind != kind ||
            !(s->reached[GR_STAGE_VERTEX] || s->reached[GR_STAGE_FRAGMENT] || kind == SYMBOL_OUTPUT))
            continue;
        if (list.count == most)
            gr_refuse(s->at, "a shader has at most %d %s", most, plural);
        s->index = list.count;
        PUSH(list, s);
    }
    return list;
}

void gr_find_interface(module *shader)
{
    for (int stage = GR_STAGE_VERTEX; stage <= GR_STAGE_FRAGMENT; stage++) {
        symbol *entry = shader->entry[stage] = gr_find_global(shader, entry_names[stage]);
        if (!entry)
            continue;
        if (entry->kind != SYMBOL_FUNCTION || entry->type->kind != TYPE_VOID || entry->parameters.count)
            gr_refuse(entry->at, "'%s' must be declared as void %s()", entry->name, entry->name);
        reach(entry, (gr_stage)stage);
    }
    if (!shader->entry[GR_STAGE_VERTEX])
        gr_refuse((location){shader->file, 1, 1}, "the shader has no void vertex()");
    shader->uniforms = gather(shader, SYMBOL_UNIFORM, MAX_TYPE_SCALARS, "uniforms");
    shader->textures = gather(shader, SYMBOL_TEXTURE, GR_MAX_TEXTURES, "samplers");
    shader->attributes = gather(shader, SYMBOL_ATTRIBUTE, GR_MAX_ATTRIBUTES, "attributes");
    shader->varyings = gather(shader, SYMBOL_VARYING, GR_MAX_VARYINGS, "varyings");
    if (shader->entry[GR_STAGE_FRAGMENT])
        shader->outputs = gather(shader, SYMBOL_OUTPUT, GR_MAX_COLOR_TARGETS, "outputs");
    shader->uniform_block = gr_struct_type("");
    EACH (s, shader->uniforms) {
        gr_add_member(shader->uniform_block, s->name, s->type);
        if (shader->uniform_block->std140_words > MAX_TYPE_SCALARS)
            gr_refuse(s->at, "the uniforms pass %d bytes in the std140 layout", 4 * MAX_TYPE_SCALARS);
    }
}
