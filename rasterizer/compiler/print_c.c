/* A stage as C over lanes: segments, blocks and regions. */
#include "rasterizer/compiler/c_printer.h"

void gr_c_line(c_printer *c, bool batch_wide, const char *code)
{
    if (batch_wide) {
        gr_print(&c->batch_code, "%*s%s\n", 4 * c->batch_depth, "", code);
    } else if (c->to == TARGET_TRACE) {
        /* All the code of a shader line stays on one line, for debuggers. */
        const char *line = gr_string("\n#line %d %s\n", c->at.line, gr_quote(c->at.file->path));
        gr_print(&c->vector_code, "%s%s ", same(line, c->line_directive) ? "" : line, code);
        c->line_directive = line;
    } else {
        gr_print(&c->vector_code, "%*s%s\n", 4 * (c->batch_depth + c->vector_depth + 1), "", code);
    }
}

/* The set of vectors that have a lane to run. */
static const char *active_vectors(const c_printer *c)
{
    return c->sparse ? gr_string("gr_active & _%d_active", c->sparse->id) : "gr_active";
}

void gr_c_end_segment(c_printer *c)
{
    if (c->segment_has_exit)
        gr_c_line(c, false, gr_string("gr_next_%d:;", c->segment));
    if (c->vector_code.length) {
        gr_c_line(c, true, gr_string("GR_EACH_VECTOR(%s) {", active_vectors(c)));
        gr_print(&c->batch_code, "%s", contents(&c->vector_code));
        gr_c_line(c, true, "}");
    }
    c->vector_code = (text){0};
    c->segment_has_exit = false;
    c->segment++;
}

static bool can_hoist(const c_printer *c, const instruction *x)
{
    if (c->to != TARGET_LANES || is_varying(x))
        return false;
    for (int i = 0; i < x->operands.count; i++) {
        instruction *used = gr_used_operand(x, i, c->to);
        if (used && used->block && !gr_c_holder(used)->is.hoisted)
            return false;
    }
    return true;
}

static void define(c_printer *c, instruction *x)
{
    x->is.segment = c->segment;
    gr_c_line(c, x->is.hoisted, gr_string("%s _%d = %s;", gr_c_type(x), x->id, gr_c_expression(c, x)));
    if (x->is.in_row) {
        gr_c_line(c, true, gr_string("GR_ROW(%s, _%d_row);", gr_c_type(x), x->id));
        gr_c_line(c, false, gr_string("_%d_row[gr_v] = _%d;", x->id, x->id));
    }
}

static void start_phi(c_printer *c, instruction *phi)
{
    bool wide = is_wide(phi->block);
    const char *initial = gr_c_value_like(c, operand(phi, 0), phi);
    phi->is.hoisted = wide && !is_varying(phi);
    phi->is.segment = wide ? -1 : c->segment;
    if (wide && is_varying(phi)) {
        gr_c_line(c, true, gr_string("GR_ROW(%s, _%d_row);", gr_c_type(phi), phi->id));
        gr_c_line(c, false, gr_string("_%d_row[gr_v] = %s;", phi->id, initial));
    } else {
        gr_c_line(c, wide, gr_string("%s _%d = %s;", gr_c_type(phi), phi->id, initial));
    }
}

/* Sets the region's lanes, or its truth, from one of its conditions. */
static void set_condition(c_printer *c, const instruction *region, bool first)
{
    instruction *condition = operand(region, first ? 0 : 1);
    bool wide = region->is.wide;
    if (!is_varying(region)) {
        gr_c_line(c, wide,
                  gr_string("%s_%d_runs = %s;", first ? "bool " : "", region->id, gr_c_truth(c, condition)));
        return;
    }
    const char *lanes = gr_c_mask(c, region, false),
               *among = gr_c_mask(c, c->divergent, region->is.feeds_derivative);
    if (!first && c->discards)
        among = gr_string("%s & %s", among, gr_c_mask(c, NULL, region->is.feeds_derivative));
    if (first && wide) {
        gr_c_line(c, true, gr_string("GR_ROW(vm, _%d_lanes) = {0};", region->id));
        gr_c_line(c, true, gr_string("uint64_t _%d_active = 0;", region->id));
    }
    gr_c_line(c, false,
              gr_string("%s%s = (vm)(%s & %s);", first && !wide ? "vm " : "", lanes, among,
                        gr_c_vector(c, condition)));
    if (wide)
        gr_c_line(
            c, false,
            gr_string("_%d_active ^= (uint64_t)%sany(%s) << gr_v;", region->id, first ? "" : "!", lanes));
}

/* Ends the body for the varying phis or for the others. All are read before any is written. */
static void advance(c_printer *c, const instruction *region, bool varying)
{
    static const char *const selects[] = {"select_f", "select_u", "mask_select"};
    instruction_list phis = {0};
    EACH (phi, region->body->phis)
        if (phi->is.live && is_varying(phi) == varying)
            PUSH(phis, phi);
    EACH (phi, phis) {
        const char *next = gr_c_value_like(c, operand(phi, 1), phi);
        if (is_masked(phi))
            next = gr_string("%s(%s, %s, %s)", selects[phi->kind], gr_c_mask(c, region, false), next,
                             gr_c_value(c, phi));
        gr_c_line(c, phi->is.hoisted, gr_string("%s _%d_next = %s;", gr_c_type(phi), phi->id, next));
    }
    if (region->op == OP_LOOP && is_varying(region) == varying)
        set_condition(c, region, false);
    EACH (phi, phis)
        gr_c_line(c, phi->is.hoisted, gr_string("%s = _%d_next;", gr_c_value(c, phi), phi->id));
}

static void print_block(c_printer *c, const block *b);

static void print_region(c_printer *c, const instruction *region)
{
    const instruction *outer_divergent = c->divergent, *outer_sparse = c->sparse;
    bool wide = region->is.wide;
    int id = region->id, *depth = wide ? &c->batch_depth : &c->vector_depth;
    EACH (phi, region->body->phis)
        if (phi->is.live)
            start_phi(c, phi);
    set_condition(c, region, true);
    if (wide)
        gr_c_end_segment(c);
    const char *runs = gr_string("_%d_runs", id);
    if (is_varying(region)) {
        c->divergent = region;
        c->sparse = wide ? region : c->sparse;
        runs = wide ? gr_string("(%s)", active_vectors(c)) : gr_string("any(_%d_lanes)", id);
    }
    gr_c_line(c, wide,
              region->op == OP_IF ? gr_string("if (%s) {", runs)
                                  : gr_string("for (int _%d = %d; _%d && %s; _%d--) {", id,
                                              MAX_LOOP_ITERATIONS, id, runs, id));
    ++*depth;
    print_block(c, region->body);
    advance(c, region, true);
    if (wide)
        gr_c_end_segment(c);
    advance(c, region, false);
    --*depth;
    gr_c_line(c, wide, "}");
    c->divergent = outer_divergent;
    c->sparse = outer_sparse;
}

static void print_instruction(c_printer *c, instruction *x)
{
    if (x->is.starts_loop)
        gr_c_end_segment(c);
    /* Outputs and results belong to no line of their own. */
    if (x->op != OP_OUTPUT && x->op != OP_RESULT)
        c->at = x->at;
    if (is_region(x)) {
        print_region(c, x);
    } else if (x->op == OP_OUTPUT) {
        gr_c_line(c, false, gr_string("%s[gr_v] = %s;", x->port->row, gr_c_as_floats(c, operand(x, 0))));
    } else if (x->op == OP_DISCARD) {
        gr_c_discard(c, x);
    } else if (x->op == OP_REPORT) {
        gr_c_report(c, x);
    } else if (x->op != OP_CHANNEL && gr_c_holder(x) == x) {
        x->is.hoisted = can_hoist(c, x);
        (is_lookup(x) ? gr_c_lookup : define)(c, x);
    }
}

static void print_block(c_printer *c, const block *b)
{
    instruction_list order = c->to == TARGET_LANES && is_wide(b) ? gr_schedule(b) : b->instructions;
    for (int i = 0; i < order.count;) {
        int joined = gr_c_comparisons(c, order.items + i, order.count - i);
        if (!joined && order.items[i]->is.live)
            print_instruction(c, order.items[i]);
        i += larger(joined, 1);
    }
}

static c_printer print_body(const program *p, target to)
{
    c_printer c = {p, to, .batch_depth = 1, .segment = 1, .line_directive = ""};
    EACH (x, p->all)
        c.discards |= x->op == OP_DISCARD && x->is.live;
    c.at = p->root.instructions.items[p->root.instructions.count - 1]->at;
    if (to == TARGET_TRACE)
        gr_c_line(&c, false, "GR_ANNOUNCE_VECTOR();");
    print_block(&c, &p->root);
    gr_c_end_segment(&c);
    return c;
}

void gr_print_c_stage(text *out, program *p, target to)
{
    static const char *const mirror_types[] = {"vf", "vi", "vu", "vi"};
    gr_analyze(p, to);
    /* The first printing finds the values that need rows. */
    print_body(p, to);
    c_printer c = print_body(p, to);
    const char *name = p->stage == GR_STAGE_VERTEX ? "vertex" : "fragment";
    gr_print(out, "\nstatic void %s(const gr_%s_batch *gr_batch)\n{\n    GR_BEGIN_%s;\n", name, name,
             p->stage == GR_STAGE_VERTEX ? "VERTEX" : "FRAGMENT");
    EACH (m, c.mirrors)
        gr_print(out, "    %s %s[%d];\n", mirror_types[m->scalar], m->c_name, m->scalars);
    gr_print(out, "%s}\n", contents(&c.batch_code));
}
