/* C for what reaches outside a shader: the sampler, the live mask and the tracer. */
#include "rasterizer/compiler/c_printer.h"
#include <ctype.h>
#include <stdlib.h>

enum {
    MAX_JOINED_COMPARISONS = 64, /* as gr_compare_around has it */
    MIN_JOINED_FETCHES = 4,      /* fewer are faster one by one */
};

/* A pointer to the operand's vectors. A batch-wide call may first need a row filled. */
static const char *argument(c_printer *c, const instruction *lookup, int index)
{
    instruction *x = gr_used_operand(lookup, index, c->to);
    if (!x)
        return NULL;
    if (!lookup->is.wide)
        return gr_string("(vf[]){%s}", gr_c_as_floats(c, x));
    if (x->op == OP_INPUT)
        return x->port->row;
    if (is_varying(x)) {
        gr_c_holder(x)->is.in_row = true;
        return gr_string("(const vf *)%s", gr_c_row(x));
    }
    gr_c_line(c, true, gr_string("    GR_FILLED_ROW(vf, gr_operand_%d, %s);", index, gr_c_as_floats(c, x)));
    return gr_string("gr_operand_%d", index);
}

static const char *lookup_lanes(c_printer *c, const instruction *x)
{
    if (!is_varying(x))
        return "(vm[]){mask_full()}";
    const char *lanes = gr_c_mask(c, c->divergent, false);
    if (x->is.feeds_derivative)
        lanes = gr_string("mask_whole_quads(%s)", lanes);
    if (!x->is.wide)
        return gr_string("(vm[]){%s}", lanes);
    if (c->divergent && !x->is.feeds_derivative)
        return gr_c_row(c->divergent);
    if (c->ir->stage == GR_STAGE_FRAGMENT && !x->is.feeds_derivative)
        return "gr_live";
    gr_c_line(c, true, gr_string("    GR_FILLED_ROW(vm, gr_lanes, %s);", lanes));
    return "gr_lanes";
}

static void set_field(c_printer *c, bool batch_wide, const char *field, const char *to)
{
    if (to && !same(to, "0"))
        gr_c_line(c, batch_wide, gr_string("    gr_read.%s = %s;", field, to));
}

/* Opens a scope, and describes the lookup there as gr_read. */
static void open_lookup(c_printer *c, const instruction *x, bool batch_wide)
{
    static const char *const fields[LOOKUP_OPERANDS] = {"coord[0]",  "coord[1]", "coord[2]", "lod",
                                                        "reference", "ddx[0]",   "ddx[1]",   "ddx[2]",
                                                        "ddy[0]",    "ddy[1]",   "ddy[2]"};
    gr_c_line(c, batch_wide, "{");
    gr_c_line(c, batch_wide, "    gr_lookup gr_read;");
    gr_c_line(c, batch_wide, "    clear_lookup(&gr_read);");
    set_field(c, batch_wide, "count", x->is.wide ? "gr_count" : "1");
    set_field(c, batch_wide, "vectors", x->is.wide ? gr_c_active_vectors(c) : "1");
    set_field(c, batch_wide, "live", lookup_lanes(c, x));
    for (int i = 0; i < LOOKUP_OPERANDS; i++)
        set_field(c, batch_wide, fields[i], argument(c, x, i));
    for (int axis = 0; axis < 2; axis++)
        set_field(c, batch_wide, gr_string("offset[%d]", axis), gr_string("%d", x->offset[axis]));
    for (int i = 0; i < 4; i++)
        if (has_live_channel(x, i))
            set_field(c, batch_wide, gr_string("out[%d]", i),
                      x->is.wide ? gr_c_row(x->channels[i]) : gr_string("&_%d", x->channels[i]->id));
}

static void declare_channels(c_printer *c, const instruction *x, bool batch_wide)
{
    for (int i = 0; i < 4; i++) {
        if (!has_live_channel(x, i))
            continue;
        instruction *channel = x->channels[i];
        channel->is.hoisted = x->is.hoisted;
        channel->is.segment = x->is.wide ? -1 : c->segment;
        if (!x->is.wide)
            gr_c_line(c, batch_wide, gr_string("vf _%d = {0};", channel->id));
    }
}

static const char *lookup_kind(const instruction *x)
{
    return x->op == OP_SAMPLE        ? "GR_LOOKUP_IMPLICIT"
           : x->op == OP_SAMPLE_LOD  ? "GR_LOOKUP_LOD"
           : x->op == OP_SAMPLE_GRAD ? "GR_LOOKUP_GRADIENTS"
                                     : "GR_LOOKUP_FETCH";
}

static bool is_within(const block *b, const block *outer)
{
    while (b && b != outer)
        b = b->region ? b->region->block : NULL;
    return b;
}

static bool is_plain_fetch(const instruction *x)
{
    return x->op == OP_FETCH && x->is.wide && !operand(x, LOOKUP_COORD + 2) && !operand(x, LOOKUP_LOD);
}

/* The fetch that has found the texels at x's coordinates whenever x runs, which may be x itself. */
static instruction *first_fetch(c_printer *c, instruction *x)
{
    EACH (earlier, c->fetches)
        if (operand(earlier, 0) == operand(x, 0) && operand(earlier, 1) == operand(x, 1) &&
            is_within(x->block, earlier->block)) {
            earlier->is.repeated = true;
            return earlier;
        }
    PUSH(c->fetches, x);
    return x;
}

void gr_c_lookup(c_printer *c, instruction *x)
{
    bool batch_wide = x->is.wide || x->is.hoisted;
    if (x->is.wide)
        gr_c_end_segment(c);
    declare_channels(c, x, batch_wide);
    const char *function = gr_operations[x->op].lanes, *rest = "";
    if (x->op == OP_FETCH_OWN)
        rest = x->is.wide ? ", gr_batch->places, 0" : ", gr_batch->places, (int)gr_v";
    const instruction *first = is_plain_fetch(x) ? first_fetch(c, x) : x;
    if (first->is.repeated) {
        function = first == x ? "gr_fetch_first" : "gr_fetch_again";
        rest = gr_string(", &_%d_memo", first->id);
        if (first == x)
            gr_c_line(c, true, gr_string("gr_fetch_memo _%d_memo;", x->id));
    }
    open_lookup(c, x, batch_wide);
    gr_c_line(c, batch_wide,
              gr_string("    %s(gr_batch->textures[%d], &gr_read%s);", function, x->texture->index, rest));
    if (c->to == TARGET_TRACE)
        gr_c_line(c, batch_wide,
                  gr_string("    GR_REPORT_LOOKUP(%s, %d, &gr_read, %s, %d);", lookup_kind(x),
                            x->texture->index, gr_quote(x->at.file->path), x->at.line));
    gr_c_line(c, batch_wide, "}");
}

/* Whether x compares depths as `first` does, but for its offset. */
static bool compares_beside(const instruction *x, const instruction *first)
{
    return x->op == OP_SAMPLE_LOD && x->is.wide && x->texture == first->texture &&
           x->is.feeds_derivative == first->is.feeds_derivative && operand(x, LOOKUP_REFERENCE) &&
           !operand(x, LOOKUP_LOD) &&
           memcmp(x->operands.items, first->operands.items, LOOKUP_OPERANDS * sizeof(instruction *)) == 0;
}

/* Whether x reads a neighbour of the fragment's pixel, from the same texture as `first`. */
static bool fetches_beside(const instruction *x, const instruction *first)
{
    return x->op == OP_FETCH_OWN && x->is.wide && x->texture == first->texture &&
           x->is.feeds_derivative == first->is.feeds_derivative && abs(x->offset[0]) <= 1 &&
           abs(x->offset[1]) <= 1;
}

static bool repeats_offset(instruction *const *taps, int index)
{
    for (int i = 0; i < index; i++)
        if (memcmp(taps[i]->offset, taps[index]->offset, sizeof taps[i]->offset) == 0)
            return true;
    return false;
}

int gr_c_joined_lookups(c_printer *c, instruction *const *next, int available)
{
    bool fetches = next[0]->op == OP_FETCH_OWN;
    int count = 0;
    while (count < available && count < MAX_JOINED_COMPARISONS && is_lookup(next[0]) &&
           (fetches ? fetches_beside : compares_beside)(next[count], next[0]) && !repeats_offset(next, count))
        count++;
    if (count < (fetches ? MIN_JOINED_FETCHES : 2))
        return 0;
    gr_c_end_segment(c);
    text taps = {0};
    for (int i = 0; i < count; i++) {
        declare_channels(c, next[i], true);
        gr_print(&taps, "{{%d, %d}, {", next[i]->offset[0], next[i]->offset[1]);
        for (int channel = 0; channel < 4; channel++)
            gr_print(&taps, "%s%s",
                     has_live_channel(next[i], channel) ? gr_c_row(next[i]->channels[channel]) : "NULL",
                     channel < 3 ? ", " : "}}, ");
    }
    open_lookup(c, next[0], true);
    gr_c_line(c, true,
              gr_string("    gr_%s_around(gr_batch->textures[%d], &gr_read, (gr_offset_tap[]){%s}, %d%s);",
                        fetches ? "fetch" : "compare", next[0]->texture->index, contents(&taps), count,
                        fetches ? ", gr_batch->places" : ""));
    gr_c_line(c, true, "}");
    return count;
}

/* The live lanes that reach an effect, whose operands from `first_guard` on are conditions. */
static const char *effect_lanes(const c_printer *c, const instruction *x, int first_guard)
{
    text lanes = {0};
    gr_print(&lanes, "%s", gr_c_mask(c, NULL, false));
    if (c->divergent)
        gr_print(&lanes, " & %s", gr_c_mask(c, c->divergent, false));
    for (int i = first_guard; i < x->operands.count; i++)
        gr_print(&lanes, " & %s", gr_c_vector(c, operand(x, i)));
    return gr_string("(vm)(%s)", contents(&lanes));
}

static const char *site_fields(const instruction *x)
{
    return gr_string("\"%s\", \"%s\", %s, %d, %d", x->site->name, x->site->function,
                     gr_quote(x->at.file->path), x->at.line, x->site->depth);
}

void gr_c_discard(c_printer *c, const instruction *x)
{
    const char *lanes = effect_lanes(c, x, 0);
    if (c->to == TARGET_TRACE)
        gr_c_line(c, false, gr_string("GR_REPORT(%s, NULL, %s);", lanes, site_fields(x)));
    gr_c_line(c, false, gr_string("GR_DISCARD(%s);", lanes));
    c->segment_discards = true;
}

/* Whether C, or the code that we print, has a meaning for the name. */
static bool is_taken_in_c(const char *name)
{
    static const char taken[] = "any auto char register signed typeof alignas alignof assert linux unix "
                                "errno stdin stdout stderr NULL "
                                "I LANES QUADS INLINE NOINLINE UNROLL BATCH_VECTORS vf vi vu vm nonzero "
                                "is_nan to_int to_float return "
                                "report_to_tracer clear_lookup note_lanes vectors_with_lanes";
    const char *suffix = strrchr(name, '_');
    return gr_is_among(name, taken) || (suffix && gr_is_among(suffix, "_f _i _u _t _H _MAX _MIN")) ||
           *name == '_' || starts_with(name, "mask_") || starts_with(name, "GR_");
}

/* "lights[2].color" becomes lights_2_color. */
static const char *c_spelling(const char *name)
{
    text spelled = {0};
    for (; *name; name++)
        if (*name != ']')
            gr_print(&spelled, "%c", isalnum((unsigned char)*name) ? *name : '_');
    return gr_string(is_taken_in_c(contents(&spelled)) ? "%s_" : "%s", contents(&spelled));
}

static bool is_mirror_name(const c_printer *c, const char *c_name)
{
    EACH (m, c->mirrors)
        if (same(m->c_name, c_name))
            return true;
    return false;
}

static mirror *find_mirror(c_printer *c, const site *s)
{
    EACH (m, c->mirrors)
        if (same(m->shader_name, s->name) && m->scalar == s->type->scalar)
            return m;
    mirror *m = BOX(mirror, s->name, c_spelling(s->name), s->type->scalar);
    while (is_mirror_name(c, m->c_name))
        m->c_name = gr_string("%s_", m->c_name);
    PUSH(c->mirrors, m);
    return m;
}

void gr_c_report(c_printer *c, const instruction *x)
{
    static const char *const conversions[] = {"$0", "(vi)$0", "$0", "-mask_to_int($0)"};
    const type *t = x->site->type;
    mirror *m = find_mirror(c, x->site);
    if (m->scalars < t->scalars)
        m->scalars = t->scalars;
    for (int i = 0; i < t->scalars; i++) {
        const char *component = gr_c_vector(c, operand(x, i));
        gr_c_line(c, false,
                  gr_string("%s[%d] = %s;", m->c_name, i, gr_fill_in(conversions[t->scalar], &component)));
    }
    gr_c_line(c, false,
              gr_string("GR_REPORT(%s, %s, %s, %d, %d, %d, %d);", effect_lanes(c, x, t->scalars), m->c_name,
                        site_fields(x), t->scalar, t->rows, t->columns, x->site->parameter));
}
