#include "rasterizer/compiler/analysis.h"

instruction *gr_used_operand(const instruction *x, int index, target to)
{
    if (x->op == OP_LOAD && index != (to == TARGET_GLSL ? LAYOUT_STD140 : LAYOUT_PACKED))
        return NULL;
    return x->op == OP_FETCH_OWN && to != TARGET_GLSL ? NULL : operand(x, index);
}

instruction_list gr_live_phis(const instruction *region, bool varying)
{
    instruction_list phis = {0};
    EACH (phi, region->body->phis)
        if (phi->is.live && is_varying(phi) == varying)
            PUSH(phis, phi);
    return phis;
}

static instruction *enclosing_region(const instruction *x)
{
    return x->block ? x->block->region : NULL;
}

/* The instructions in order of execution, without what lowering tried and gave up. */
static void flatten(instruction_list *list, const block *b)
{
    EACH (phi, b->phis)
        PUSH(*list, phi);
    EACH (x, b->instructions) {
        if (is_region(x))
            flatten(list, x->body);
        PUSH(*list, x);
    }
}

static bool takes_derivative(const instruction *x)
{
    return x->op == OP_DDX || x->op == OP_DDY || x->op == OP_SAMPLE;
}

/* Marks an instruction and all that it depends on. */
static void mark_live(instruction *start, target to)
{
    typedef struct need {
        instruction *x;
        bool for_derivative;
    } need;
    LIST(need) pending = {0};
    PUSH(pending, (need){start});
    for (int next = 0; next < pending.count; next++) {
        instruction *x = pending.items[next].x;
        bool for_derivative = pending.items[next].for_derivative;
        if (!x || (for_derivative ? x->is.feeds_derivative : x->is.live))
            continue;
        x->is.live = true;
        x->is.feeds_derivative = for_derivative;
        if (x->op == OP_RESULT)
            operand(x, 0)->is.escapes = true;
        PUSH(pending, (need){enclosing_region(x), for_derivative});
        for (int i = 0; i < x->operands.count; i++)
            PUSH(pending, (need){gr_used_operand(x, i, to), for_derivative || takes_derivative(x)});
    }
}

/* The pipeline interpolates only the varyings that the fast code reads, and reports must do with that. */
static void find_unavailable(const program *p, instruction_list order)
{
    EACH (x, p->all)
        x->is.unavailable =
            x->op == OP_INPUT && p->stage == GR_STAGE_FRAGMENT && !x->is.live && !x->port->built_in;
    for (bool changed = true; changed;) {
        changed = false;
        EACH (x, order) {
            bool unavailable = enclosing_region(x) && enclosing_region(x)->is.unavailable;
            for (int i = 0; i < x->operands.count; i++) {
                const instruction *used = gr_used_operand(x, i, TARGET_TRACE);
                unavailable |= used && used->is.unavailable;
            }
            changed |= unavailable != x->is.unavailable;
            x->is.unavailable = unavailable;
        }
    }
}

static spread least_spread(const instruction *x, target to)
{
    switch (x->op) {
    case OP_INPUT:
    case OP_FETCH_OWN:
        return SPREAD_VARYING;
    case OP_PHI:
        return is_masked(x) ? SPREAD_VARYING : SPREAD_SCALAR;
    case OP_RESULT:
        /* Code for one vector can hand later loops a row, but not a single value. */
        return to == TARGET_LANES && is_wide(x->block) && !is_wide(operand(x, 0)->block) ? SPREAD_VARYING
                                                                                         : SPREAD_SCALAR;
    case OP_CONSTANT:
    case OP_LOAD:
        return x->kind == KIND_FLOAT ? SPREAD_UNIFORM : SPREAD_SCALAR;
    default:
        if (is_lookup(x) && to == TARGET_TRACE)
            return SPREAD_VARYING;
        return gr_operations[x->op].scalar ? SPREAD_SCALAR : SPREAD_UNIFORM;
    }
}

/* Returns whether anything changed. */
static bool raise_spread(instruction *x, target to)
{
    spread most = least_spread(x, to);
    for (int i = 0; i < x->operands.count; i++) {
        const instruction *used = gr_used_operand(x, i, to);
        if (used && used->is.spread > most)
            most = used->is.spread;
    }
    if (most <= x->is.spread)
        return false;
    x->is.spread = most;
    if (to == TARGET_LANES && is_lookup(x) && is_varying(x))
        for (; x; x = enclosing_region(x))
            x->is.wide = true;
    return true;
}

void gr_analyze(program *p, target to)
{
    instruction_list order = {0};
    flatten(&order, &p->root);
    EACH (x, p->all)
        x->is = (struct facts){0};
    EACH (x, order)
        if (x->op == OP_OUTPUT || x->op == OP_DISCARD)
            mark_live(x, to);
    if (to == TARGET_LANES) {
        gr_find_unread_if_skipped(p, order);
        gr_widen_long_regions(&p->root);
    }
    if (to == TARGET_TRACE) {
        find_unavailable(p, order);
        EACH (x, order)
            if (x->op == OP_REPORT && !x->is.unavailable)
                mark_live(x, to);
    }
    EACH (x, p->all)
        if (x->op == OP_CONSTANT || x->op == OP_INPUT || x->op == OP_LOAD)
            raise_spread(x, to);
    for (bool changed = true; changed;) {
        changed = false;
        EACH (x, order)
            changed |= x->is.live && raise_spread(x, to);
    }
}
