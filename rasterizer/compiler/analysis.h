/* What a printer needs to know about a program: the `is` of each instruction. */
#ifndef GR_COMPILER_ANALYSIS_H
#define GR_COMPILER_ANALYSIS_H

#include "rasterizer/compiler/ir.h"

typedef enum target { TARGET_LANES, TARGET_TRACE, TARGET_GLSL } target;

void gr_analyze(program *p, target to);
/* An operand that this target uses, or NULL. */
instruction *gr_used_operand(const instruction *x, int index, target to);
/* A region's live phis: the varying ones, or the others. */
instruction_list gr_live_phis(const instruction *region, bool varying);

/* skipped.c */
void gr_find_unread_if_skipped(const program *p, instruction_list order);

/* schedule.c: orders a batch-wide block and those within it, with independent lookups side by side. */
void gr_schedule(block *b);
/* The instructions of x's own block that it, or anything within it, uses. Each comes once. */
instruction_list gr_needs(const instruction *x);

/* split.c: makes regions with long chains of arithmetic batch-wide, and marks where in a run of
 * instructions further loops had better start. */
void gr_widen_long_regions(const block *b);
void gr_split_loop(instruction *const *run, int count);

/* rows.c: returns the values that may need a row. Once it is known which do, gr_number_rows gives them
 * numbers from 1, and returns a value for each number. */
instruction_list gr_share_rows(const program *p);
instruction_list gr_number_rows(instruction_list values);
/* The region whose lanes alone may be written when block b writes the row; NULL if all may. */
const instruction *gr_row_guard(const shared_row *r, const block *b);

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

static inline bool is_varying(const instruction *x)
{
    return x->is.spread == SPREAD_VARYING;
}

static inline bool has_live_channel(const instruction *lookup, int channel)
{
    return lookup->channels[channel] && lookup->channels[channel]->is.live;
}

/* Whether a block is a sequence of loops over the batch, rather than code for one vector. */
static inline bool is_wide(const block *b)
{
    return !b->region || b->region->is.wide;
}

/* Lanes that skip or leave a region keep a phi's old value, if anything can see it. */
static inline bool is_masked(const instruction *phi)
{
    return is_varying(phi->block->region) && phi->is.escapes && !phi->is.unread_if_skipped;
}

#endif
