/* Building a program. Equal values are found as they are made, so each is computed once. */
#include "rasterizer/compiler/ir.h"

enum { MAX_INSTRUCTIONS = 300000 };

program *gr_new_program(gr_stage stage)
{
    program *p = BOX(program, .stage = stage, .buckets = NEW(instruction *, BUCKETS));
    p->current = &p->root;
    return p;
}

static uint32_t hash(const instruction *x)
{
    uint32_t h = x->op + 31 * x->bits + 977 * (uint32_t)x->offset[0];
    for (int i = 0; i < x->operands.count; i++)
        h = h * 2654435761U + (operand(x, i) ? (uint32_t)operand(x, i)->id : 0);
    return h * 2654435761U >> 16;
}

static bool equal(const instruction *a, const instruction *b)
{
    if (a->op != b->op || a->kind != b->kind || a->bits != b->bits || a->detail != b->detail ||
        a->offset[0] != b->offset[0] || a->offset[1] != b->offset[1] ||
        a->operands.count != b->operands.count)
        return false;
    for (int i = 0; i < a->operands.count; i++)
        if (operand(a, i) != operand(b, i))
            return false;
    return true;
}

/* A fetch in a branch stays apart from an equal one before it, so that its channels are read only there. */
static bool is_at_hand(const program *p, const instruction *x)
{
    return x->op == OP_FETCH ? x->block == p->current : !(x->block && x->block->closed);
}

instruction *gr_emit(program *p, instruction model)
{
    bool pure = model.op < OP_IF;
    instruction **bucket = &p->buckets[hash(&model) % BUCKETS];
    for (instruction *x = *bucket; pure && x; x = x->next_in_bucket)
        if (is_at_hand(p, x) && equal(x, &model))
            return x;
    if (p->all.count == MAX_INSTRUCTIONS)
        gr_refuse(p->at, "the shader grows past %d operations once its calls are inlined", MAX_INSTRUCTIONS);
    instruction *x = COPY(&model, 1);
    x->id = p->all.count + 1;
    x->at = p->at;
    x->invariant = pure && x->op != OP_INPUT && !is_lookup(x);
    for (int i = 0; x->invariant && i < x->operands.count; i++)
        x->invariant = operand(x, i)->invariant;
    PUSH(p->all, x);
    if (pure) {
        x->next_in_bucket = *bucket;
        *bucket = x;
    }
    if (!pure || x->operands.count)
        x->block = p->current;
    if (x->op == OP_PHI)
        PUSH(p->current->phis, x);
    else if (x->block)
        PUSH(p->current->instructions, x);
    return x;
}

instruction *gr_constant(program *p, value_kind kind, uint32_t bits)
{
    return gr_emit(p, (instruction){OP_CONSTANT, kind, .bits = bits});
}

instruction *gr_float_constant(program *p, float value)
{
    return gr_constant(p, KIND_FLOAT, bits_of(value));
}

instruction *gr_undefined(program *p, value_kind kind)
{
    return gr_emit(p, (instruction){OP_CONSTANT, kind, .offset = {1}});
}

const table *gr_table(program *p, uint32_t *words, int length)
{
    EACH (t, p->tables)
        if (t->length == length && memcmp(t->words, words, (size_t)length * sizeof *words) == 0)
            return t;
    PUSH(p->tables, BOX(table, p->tables.count, length, words));
    return p->tables.items[p->tables.count - 1];
}

block *gr_open_block(program *p)
{
    return p->current = BOX(block, .parent = p->current);
}

void gr_close_block(program *p)
{
    p->current->closed = true;
    p->current = p->current->parent;
}

static void add_guard(instruction *x, instruction *guard)
{
    if (x->op == OP_DISCARD || x->op == OP_REPORT)
        PUSH(x->operands, guard);
    if (is_region(x))
        EACH (inner, x->body->instructions)
            add_guard(inner, guard);
}

void gr_splice_block(program *p, block *b, instruction *guard)
{
    EACH (x, b->instructions) {
        x->block = p->current;
        if (is_region(x))
            x->body->parent = p->current;
        if (guard && !is_constant(guard, true))
            add_guard(x, guard);
        PUSH(p->current->instructions, x);
    }
}

int gr_block_cost(const block *b)
{
    int cost = 0;
    EACH (x, b->instructions)
        cost += (x->invariant ? 0 : gr_operations[x->op].cost) + (is_region(x) ? gr_block_cost(x->body) : 0);
    return cost;
}
