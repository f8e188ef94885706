/* The C file of a shader: its code for one variant, and in the traced variant its gr_shader. */
#include "rasterizer/compiler/analysis.h"
#include "rasterizer/compiler/print.h"

static const char *truth(bool condition)
{
    return condition ? "true" : "false";
}

/* One array of the gr_shader, and its count unless that is NULL. */
static void print_array(text *out, const char *field, const char *item_type, text items,
                        const char *count_field, int count)
{
    if (!count)
        return;
    gr_print(out, "    .%s = (%s[]){\n%s    },\n", field, item_type, contents(&items));
    if (count_field)
        gr_print(out, "    .%s = %d,\n", count_field, count);
}

static void print_uniforms(text *out, const module *shader)
{
    static const char *const scalars[] = {"FLOAT", "INT", "UINT", "BOOL"};
    const type *all = shader->uniform_block;
    text uniforms = {0}, fields = {0};
    EACH (s, shader->uniforms)
        gr_print(&uniforms, "        {\"%s\", %d, %d, %s},\n", s->name,
                 4 * all->members.items[s->index].offset[LAYOUT_PACKED], 4 * s->type->scalars,
                 truth(s->option));
    print_array(out, "uniforms", "const gr_uniform_info", uniforms, "uniform_count", shader->uniforms.count);
    leaf_list leaves = gr_leaves(all, "");
    for (int i = 0; i < leaves.count; i++) {
        const member *leaf = &leaves.items[i];
        gr_print(&fields, "        {\"%s\", GR_SCALAR_%s, %d, %d, %d, %d},\n", leaf->name,
                 scalars[leaf->type->scalar], leaf->type->rows, leaf->type->columns,
                 4 * leaf->offset[LAYOUT_PACKED], 4 * leaf->offset[LAYOUT_STD140]);
    }
    print_array(out, "fields", "const gr_uniform_field", fields, "field_count", leaves.count);
    gr_print(out, "    .uniform_bytes = %d,\n    .std140_bytes = %d,\n", 4 * all->scalars,
             4 * all->std140_words);
}

static bool is_read_in_place(const symbol *texture, const stages *lowered)
{
    const program *fragment = lowered->programs[GR_STAGE_FRAGMENT];
    if (!fragment || texture->reached[GR_STAGE_VERTEX])
        return false;
    EACH (x, fragment->all)
        if (is_lookup(x) && x->texture == texture && (x->op != OP_FETCH_OWN || x->offset[0] || x->offset[1]))
            return false;
    return true;
}

static void print_interface(text *out, const module *shader, const stages *lowered)
{
    static const char *const kinds[] = {"2D", "3D", "CUBE"};
    text textures = {0}, attributes = {0}, varyings = {0}, outputs = {0};
    EACH (s, shader->textures)
        gr_print(&textures, "        {\"%s\", GR_TEXTURE_%s, %s, %s},\n", s->name,
                 kinds[s->type->texture_kind], truth(s->type->shadow), truth(is_read_in_place(s, lowered)));
    EACH (s, shader->attributes)
        gr_print(&attributes, "        {\"%s\", %d},\n", s->name, s->type->rows);
    EACH (component, lowered->varyings)
        gr_print(&varyings, "        \"%s\",\n", component->glsl);
    EACH (s, shader->outputs)
        gr_print(&outputs, "        \"%s\",\n", s->name);
    print_array(out, "textures", "const gr_texture_info", textures, "texture_count", shader->textures.count);
    print_array(out, "attributes", "const gr_attribute_info", attributes, "attribute_count",
                shader->attributes.count);
    print_array(out, "varyings", "const char *const", varyings, NULL, lowered->varyings.count);
    print_array(out, "outputs", "const char *const", outputs, "output_count", shader->outputs.count);
    const int *counts = lowered->varying_counts;
    gr_print(out, "    .varying_counts = {%d, %d, %d},\n", counts[0], counts[1], counts[2]);
    gr_print(out, "    .discards = %s,\n    .writes_depth = %s,\n", truth(lowered->discards),
             truth(lowered->writes_depth));
    const bool *coord = lowered->reads_coord;
    gr_print(out, "    .reads_xy = %s,\n    .reads_z = %s,\n    .reads_w = %s,\n    .reads_facing = %s,\n",
             truth(coord[0] || coord[1]), truth(coord[2]), truth(coord[3]), truth(lowered->reads_facing));
}

static void print_value_names(text *out, program *fragment)
{
    text names = {0};
    if (fragment) {
        gr_analyze(fragment, TARGET_TRACE);
        EACH (x, fragment->all) {
            if (x->op != OP_REPORT || !x->is.live)
                continue;
            const char *name = gr_string("%s:%s", x->site->function, x->site->name);
            if (!gr_is_among(name, contents(&names)))
                gr_print(&names, "%s ", name);
        }
    }
    gr_print(out, "    .value_names = \"%s\",\n", contents(&names));
}

static void print_description(text *out, const module *shader, const stages *lowered)
{
    gr_print(out, "\nextern const gr_shader_code GR_VARIANTS(, gr_code_%s);\n", shader->name);
    gr_print(out, "const gr_shader gr_shader_%s = {\n    .name = \"%s\",\n    .path = %s,\n", shader->name,
             shader->name, gr_quote(shader->file->path));
    print_uniforms(out, shader);
    print_interface(out, shader, lowered);
    print_value_names(out, lowered->programs[GR_STAGE_FRAGMENT]);
    for (int stage = GR_STAGE_VERTEX; stage <= GR_STAGE_FRAGMENT; stage++) {
        const char *native = gr_print_native_glsl(shader, (gr_stage)stage);
        const char *exact =
            lowered->programs[stage] ? gr_print_exact_glsl(shader, lowered->programs[stage]) : native;
        gr_print(out, "    .glsl[GR_MATH_NATIVE][%d] =\n%s,\n", stage, gr_quote(native));
        gr_print(out, "    .glsl[GR_MATH_EXACT][%d] =\n%s,\n", stage, gr_quote(exact));
    }
    gr_print(out, "    .code = {GR_VARIANTS(&, gr_code_%s)},\n};\n", shader->name);
}

static void print_tables(text *out, const program *p)
{
    EACH (t, p->tables) {
        gr_print(out, "GR_TABLE(gr_table_%d_%d) = {", p->stage, t->id);
        for (int i = 0; i < t->length; i++)
            gr_print(out, "%#x, ", t->words[i]);
        gr_print(out, "};\n");
    }
}

static void print_code(text *out, const module *shader, const stages *lowered, target to)
{
    program *fragment = lowered->programs[GR_STAGE_FRAGMENT];
    gr_print_c_stage(out, lowered->programs[GR_STAGE_VERTEX], to);
    if (fragment)
        gr_print_c_stage(out, fragment, to);
    gr_print(out, "\nconst gr_shader_code GR_IN_VARIANT(gr_code_%s) = {vertex, %s};\n", shader->name,
             fragment ? "fragment" : "NULL");
}

const char *gr_print_shader(const module *shader, const stages *lowered)
{
    text out = {0};
    gr_print(&out, "/* Written by goldrast-shaderc from %s.shader. */\n", shader->name);
    gr_print(&out, "#include \"rasterizer/shading/generated.h\"\n");
    for (int stage = GR_STAGE_VERTEX; stage <= GR_STAGE_FRAGMENT; stage++)
        if (lowered->programs[stage])
            print_tables(&out, lowered->programs[stage]);
    gr_print(&out, "\n#ifndef GR_TRACE\n");
    print_code(&out, shader, lowered, TARGET_LANES);
    gr_print(&out, "\n#else\n");
    print_description(&out, shader, lowered);
    print_code(&out, shader, lowered, TARGET_TRACE);
    gr_print(&out, "\n#endif\n");
    return contents(&out);
}
