/* Statements, branches and loops. */
#include "rasterizer/compiler/lower.h"

enum {
    /* Up to these costs, computing an arm in every lane beats branching around it. */
    MAX_FLATTENED_COST = 14,
    MAX_FLATTENED_UNIFORM_COST = 2,
    MAX_UNROLLED_ITERATIONS = 32,
    MAX_UNROLLED_COST = 120,
    MAX_GAINFULLY_UNROLLED_COST = 1000,
};

static instruction **snapshot(const lowering *l)
{
    return COPY(l->slots.items, l->slots.count);
}

static void restore(lowering *l, instruction *const *slots)
{
    for (int i = 0; i < l->slots.count; i++)
        l->slots.items[i] = slots[i];
}

static instruction *add_phi(lowering *l, block *body, instruction *initial)
{
    block *current = l->ir->current;
    l->ir->current = body;
    instruction *phi = gr_emit(l->ir, (instruction){OP_PHI, initial->kind, OPERANDS(initial)});
    l->ir->current = current;
    return phi;
}

static instruction *finish_phi(lowering *l, instruction *phi, instruction *next)
{
    PUSH(phi->operands, next);
    return gr_emit(l->ir, (instruction){OP_RESULT, phi->kind, OPERANDS(phi)});
}

/* Lowers one arm from the present slots. Where the condition fails they become `otherwise`. */
static void guard(lowering *l, instruction *condition, lower_arm *lower, const void *node,
                  instruction **otherwise)
{
    instruction **before = snapshot(l);
    location at = l->ir->at;
    block *body = gr_open_block(l->ir);
    lower(l, node);
    gr_close_block(l->ir);
    l->ir->at = at;
    if (gr_block_cost(body) <= (condition->invariant ? MAX_FLATTENED_UNIFORM_COST : MAX_FLATTENED_COST))
        gr_splice_block(l->ir, body, condition);
    else
        body->region = gr_emit(l->ir, (instruction){OP_IF, KIND_NONE, OPERANDS(condition), .body = body});
    for (int i = 0; i < l->slots.count; i++) {
        instruction **slot = &l->slots.items[i];
        if (*slot == before[i])
            *slot = otherwise[i];
        else if ((*slot)->block == body)
            *slot = finish_phi(l, add_phi(l, body, otherwise[i]), *slot);
        else
            *slot = gr_select(l->ir, condition, *slot, otherwise[i]);
    }
}

void gr_branch(lowering *l, instruction *condition, lower_arm *lower, const void *if_true,
               const void *if_false)
{
    if (condition->op == OP_CONSTANT) {
        const void *taken = condition->bits ? if_true : if_false;
        if (taken)
            lower(l, taken);
        return;
    }
    instruction **before = snapshot(l);
    guard(l, condition, lower, if_true, before);
    if (!if_false)
        return;
    instruction **merged = snapshot(l);
    restore(l, before);
    guard(l, negation(l, condition), lower, if_false, merged);
}

/* One pass of a loop's body and step. Returns whether another follows. */
static instruction *iterate(lowering *l, const statement *loop, int first_own_slot)
{
    l->slots.items[l->call.looping_slot] = boolean(l, true);
    l->slots.items[l->call.returned_slot] = boolean(l, false);
    gr_lower_statement(l, loop->body);
    l->slots.items[RUNNING_SLOT] = boolean(l, true);
    move_to(l, loop->at);
    instruction *goes_on = gr_operate(l->ir, OP_AND, l->slots.items[l->call.looping_slot],
                                      negation(l, l->slots.items[l->call.returned_slot]));

    /* The loop's own counters step even in lanes that have left, so that they stay uniform. */
    instruction **before = snapshot(l);
    block *step = gr_open_block(l->ir);
    EACH (e, loop->steps)
        gr_lower_expression(l, e);
    instruction *holds = gr_lower_expression(l, loop->value).parts[0];
    gr_close_block(l->ir);
    gr_splice_block(l->ir, step, goes_on);
    for (int i = 0; i < first_own_slot; i++)
        l->slots.items[i] = gr_select(l->ir, goes_on, l->slots.items[i], before[i]);
    return gr_operate(l->ir, OP_AND, goes_on, holds);
}

/* Succeeds if the loop is short and its length is known; otherwise changes nothing. */
static bool unroll(lowering *l, const statement *loop, int first_own_slot, instruction *condition)
{
    instruction **before = snapshot(l);
    bool outer_gains = l->gains_from_unrolling;
    l->gains_from_unrolling = false;
    block *copies = gr_open_block(l->ir);
    bool fits = true;
    for (int n = 0; fits && is_constant(condition, true); n++) {
        condition = iterate(l, loop, first_own_slot);
        int budget = l->gains_from_unrolling ? MAX_GAINFULLY_UNROLLED_COST : MAX_UNROLLED_COST;
        fits = n < MAX_UNROLLED_ITERATIONS &&
               (gr_block_cost(copies) <= budget || (n == 0 && is_constant(condition, false)));
    }
    gr_close_block(l->ir);
    bool unrolled = fits && is_constant(condition, false);
    l->gains_from_unrolling = outer_gains || (unrolled && l->gains_from_unrolling);
    if (unrolled)
        gr_splice_block(l->ir, copies, NULL);
    else
        restore(l, before);
    return unrolled;
}

/* Only the slots that an iteration changes get a phi. The body is lowered again until those are known. */
static void roll(lowering *l, const statement *loop, int first_own_slot, instruction *condition)
{
    int count = l->slots.count;
    instruction **before = snapshot(l), **starts, *again;
    bool *changes = NEW(bool, count), settled;
    block *body;
    do {
        body = gr_open_block(l->ir);
        for (int i = 0; i < count; i++)
            l->slots.items[i] = changes[i] ? add_phi(l, body, before[i]) : before[i];
        starts = snapshot(l);
        again = iterate(l, loop, first_own_slot);
        gr_close_block(l->ir);
        settled = true;
        for (int i = 0; i < count; i++) {
            if (!changes[i] && l->slots.items[i] != starts[i]) {
                changes[i] = true;
                settled = false;
            }
        }
    } while (!settled);
    body->region =
        gr_emit(l->ir, (instruction){OP_LOOP, KIND_NONE, OPERANDS(condition, again), .body = body});
    for (int i = 0; i < count; i++)
        if (changes[i])
            l->slots.items[i] = finish_phi(l, starts[i], l->slots.items[i]);
}

static void lower_loop(lowering *l, const statement *loop)
{
    int first_own_slot = l->slots.count, outer_looping_slot = l->call.looping_slot;
    EACH (s, loop->children)
        gr_lower_statement(l, s);
    l->call.looping_slot = push_flag(l, true);
    l->slots.items[l->call.returned_slot] = boolean(l, false);
    instruction *condition = gr_lower_expression(l, loop->value).parts[0];
    if (!unroll(l, loop, first_own_slot, condition))
        roll(l, loop, first_own_slot, condition);
    l->slots.items[RUNNING_SLOT] = negation(l, l->slots.items[l->call.returned_slot]);
    l->call.looping_slot = outer_looping_slot;
    l->slots.count = first_own_slot;
}

typedef struct sequence {
    statement *const *statements;
    int count;
} sequence;

/* After a statement that may have jumped, the rest runs only where it did not. */
static void lower_sequence(lowering *l, const void *node)
{
    sequence rest = *(const sequence *)node;
    int first_own_slot = l->slots.count;
    l->slots.items[RUNNING_SLOT] = boolean(l, true);
    for (; rest.count && is_constant(l->slots.items[RUNNING_SLOT], true); rest.count--)
        gr_lower_statement(l, *rest.statements++);
    if (rest.count)
        gr_branch(l, l->slots.items[RUNNING_SLOT], lower_sequence, &rest, NULL);
    l->slots.count = first_own_slot;
}

static void lower_statement_arm(lowering *l, const void *node)
{
    gr_lower_statement(l, node);
}

static void declare(lowering *l, const statement *s)
{
    if (s->variable->bits)
        return;
    value initial = s->value ? gr_lower_expression(l, s->value) : gr_filled(l, s->variable->type, false);
    s->variable->slot = gr_push_slots(l, initial);
    move_to(l, s->at);
    if (s->value)
        gr_report(l, s->variable->name, initial);
}

static void jump(lowering *l, const statement *s)
{
    if (s->value) {
        value result = gr_lower_expression(l, s->value);
        gr_write_slots(l, l->call.result_slot, result);
        move_to(l, s->at);
        gr_report(l, "return", result);
    }
    if (s->kind == STATEMENT_RETURN)
        l->slots.items[l->call.returned_slot] = boolean(l, true);
    if (s->kind == STATEMENT_BREAK)
        l->slots.items[l->call.looping_slot] = boolean(l, false);
    l->slots.items[RUNNING_SLOT] = boolean(l, false);
}

void gr_lower_statement(lowering *l, const statement *s)
{
    move_to(l, s->at);
    switch (s->kind) {
    case STATEMENT_BLOCK:
        lower_sequence(l, &(sequence){s->children.items, s->children.count});
        break;
    case STATEMENT_DECLARE:
        declare(l, s);
        break;
    case STATEMENT_EXPRESSION:
        gr_lower_expression(l, s->value);
        break;
    case STATEMENT_IF:
        gr_branch(l, gr_lower_expression(l, s->value).parts[0], lower_statement_arm, s->body, s->otherwise);
        break;
    case STATEMENT_LOOP:
        lower_loop(l, s);
        break;
    case STATEMENT_DISCARD:
        if (l->ir->stage == GR_STAGE_VERTEX)
            gr_refuse(s->at, "'discard' exists only in fragment(), but vertex() reaches this line");
        gr_emit(l->ir,
                (instruction){OP_DISCARD, KIND_NONE,
                              .site = BOX(site, "discard", l->call.function->name, l->call.depth - 1)});
        break;
    default:
        jump(l, s);
    }
}
