/* One stage as scalar instructions in SSA form, with every call inlined. All three of the fast C, the
 * traced C and the exact GLSL are printed from the same program, which is why they agree.
 *
 * Control flow is only regions: an OP_IF runs its body if operand 0 holds, and an OP_LOOP then repeats
 * it while operand 1 holds. A value leaves a region, or reaches the next iteration, through an OP_PHI
 * of the body: it starts as operand 0 and becomes operand 1 at the body's end. OP_RESULT reads a phi
 * after the region. */
#ifndef GR_COMPILER_IR_H
#define GR_COMPILER_IR_H

#include "rasterizer/compiler/syntax.h"

enum { MAX_LOOP_ITERATIONS = 65536, CANONICAL_NAN = 0x7fffffff };

/* Integers are bits; the operations know their sign. */
typedef enum value_kind { KIND_FLOAT, KIND_INT, KIND_BOOL, KIND_NONE } value_kind;

// clang-format off
typedef enum opcode {
    /* Arithmetic, as operations.c defines it. */
    OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE, OP_NEGATE, OP_ABS, OP_SQRT, OP_FLOOR, OP_TRUNC,
    OP_MIN, OP_MAX, OP_AT_MOST, OP_AT_LEAST, OP_DDX, OP_DDY,
    OP_LESS, OP_LESS_EQUAL, OP_EQUAL, OP_IS_NAN, OP_TO_INT, OP_TO_FLOAT, OP_TO_BITS, OP_FROM_BITS,
    OP_INT_ADD, OP_INT_SUBTRACT, OP_INT_MULTIPLY, OP_INT_DIVIDE, OP_UINT_DIVIDE,
    OP_BIT_AND, OP_BIT_OR, OP_BIT_XOR, OP_SHIFT_LEFT, OP_INT_SHIFT_RIGHT, OP_UINT_SHIFT_RIGHT,
    OP_INT_MIN, OP_INT_MAX, OP_UINT_MIN, OP_UINT_MAX, OP_INT_LESS, OP_UINT_LESS, OP_INT_EQUAL,
    OP_AND, OP_OR, OP_XOR, OP_NOT,
    OP_SELECT_FLOAT, OP_SELECT_INT, OP_SELECT_BOOL, /* in the order of value_kind */

    OP_CONSTANT,     /* bits */
    OP_INPUT,        /* port */
    OP_LOAD,         /* the word at offset[layout] plus any operand[layout], of the uniforms or a table */
    OP_TEXTURE_SIZE, /* along the axis `bits` of a texture, at the level of operand 0 */
    OP_CHANNEL,      /* `bits` of the lookup in operand 0 */

    /* Lookups in a texture, with a texel offset. Operands are placed by lookup_operand. */
    OP_SAMPLE, OP_SAMPLE_LOD, OP_SAMPLE_GRAD, OP_FETCH,
    OP_FETCH_OWN, /* the coordinates are known to be the fragment's pixel plus the offset */

    OP_IF, OP_LOOP, OP_PHI, OP_RESULT,

    OP_OUTPUT,  /* port */
    OP_DISCARD, /* if all its operands hold */
    OP_REPORT,  /* to a tracer: the site's components, if all operands after those hold */
    OP_COUNT
} opcode;
// clang-format on

typedef enum lookup_operand {
    LOOKUP_COORD = 0,
    LOOKUP_LOD = 3,
    LOOKUP_REFERENCE,
    LOOKUP_DDX,
    LOOKUP_DDY = LOOKUP_DDX + 3,
    LOOKUP_OPERANDS = LOOKUP_DDY + 3
} lookup_operand;

/* In the texts, $0 to $2 are the operands. */
typedef struct operation {
    const char *name; /* of the primitive in builtins.glsl, or the operator, with the operands' gr_scalar */
    value_kind kind;
    int cost;
    bool commutes;
    const char *glsl, *lanes, *scalar;
} operation;

extern const operation gr_operations[OP_COUNT];

/* One scalar that enters or leaves a stage. */
typedef struct port {
    const char *glsl; /* such as "uv.x" */
    const char *row;  /* in C */
    gr_scalar scalar;
    bool interpolated;
    bool built_in;  /* such as gl_FragCoord */
    int pixel_axis; /* 1 and 2 for gl_FragCoord.x and y */
} port;

typedef struct table {
    int id, length;
    uint32_t *words;
} table;

/* An assignment to a named variable. */
typedef struct site {
    const char *name, *function;
    int depth; /* of calls; 0 in the stage's own function */
    const type *type;
    bool parameter; /* it receives its argument */
} site;

/* How a value differs between lanes. The first two do not, and the first is a plain C integer. */
typedef enum spread { SPREAD_SCALAR, SPREAD_UNIFORM, SPREAD_VARYING } spread;

typedef struct instruction instruction;
typedef LIST(instruction *) instruction_list;

typedef struct block {
    struct block *parent;
    instruction *region; /* NULL for the root */
    instruction_list instructions, phis;
    instruction_list scheduled; /* the live instructions in the order of the fast C, if it is batch-wide */
    bool closed;
} block;

/* Memory for a vector of each of a batch's vectors, which these values take turns to hold. */
typedef struct shared_row {
    instruction_list values;
    int kept_until, number;
} shared_row;

struct instruction {
    opcode op;
    value_kind kind;
    instruction_list operands; /* only a lookup's may be NULL */
    uint32_t bits;
    int offset[2];
    union {
        const void *detail;
        port *port;
        const table *table;
        const symbol *texture;
        const site *site;
        block *body;
    };

    int id;
    location at;
    block *block;             /* NULL for what is printed at each use: constants, inputs and fixed loads */
    bool invariant;           /* depends on uniforms and constants alone */
    instruction *channels[4]; /* of a lookup */
    instruction *next_in_bucket;

    /* Found anew for each printing. */
    struct facts {
        bool live;
        bool feeds_derivative;  /* so helper lanes need it too */
        bool escapes;           /* a phi that is read after its region */
        bool unread_if_skipped; /* a phi whose value matters only in the lanes that run its branch */
        bool unavailable;       /* needs an input that the pipeline does not supply */
        bool wide;              /* a lookup that serves a whole batch, or a region around one */
        bool repeated;          /* a fetch at whose coordinates others follow */
        spread spread;
        int phase, position, depth, segment;
        bool starts_loop, hoisted, in_row;
        int born, dies;
        shared_row *row; /* of a varying value, or of a region's lanes */
    } is;
};

enum { BUCKETS = 1 << 14 };

typedef struct program {
    gr_stage stage;
    block root, *current;
    location at; /* given to new instructions */
    instruction_list all;
    LIST(table *) tables;
    instruction **buckets;
} program;

program *gr_new_program(gr_stage stage);
/* Appends a copy of `model`, unless an equal value is at hand. */
instruction *gr_emit(program *p, instruction model);
instruction *gr_constant(program *p, value_kind kind, uint32_t bits);
instruction *gr_float_constant(program *p, float value);
/* A zero that a choice may replace by its other operand. */
instruction *gr_undefined(program *p, value_kind kind);
const table *gr_table(program *p, uint32_t *words, int length);

block *gr_open_block(program *p);
void gr_close_block(program *p);
/* Moves a closed block's instructions to the current one. Its effects then need `guard`, unless NULL. */
void gr_splice_block(program *p, block *b, instruction *guard);
/* Roughly, in machine instructions per vector. */
int gr_block_cost(const block *b);

/* fold.c: arithmetic, simplified. Unused operands are NULL. */
instruction *gr_operate(program *p, opcode op, instruction *a, instruction *b);
instruction *gr_select(program *p, instruction *condition, instruction *a, instruction *b);

/* nan.c: gives a NaN that arithmetic made the same bits everywhere. */
instruction *gr_settle_nan(program *p, instruction *value);

/* operations.c */
uint32_t gr_compute(opcode op, uint32_t a, uint32_t b);
const char *gr_fill_in(const char *pattern, const char *const *operands);

static inline instruction_list operands_of(int count, instruction *const *operands)
{
    instruction_list list = {0};
    for (int i = 0; i < count; i++)
        PUSH(list, operands[i]);
    return list;
}

#define OPERANDS(...) \
    operands_of((int)(sizeof((void *[]){__VA_ARGS__}) / sizeof(void *)), (instruction *[]){__VA_ARGS__})

static inline instruction *operand(const instruction *x, int index)
{
    return x->operands.items[index];
}

static inline bool is_constant(const instruction *x, uint32_t bits)
{
    return x->op == OP_CONSTANT && x->bits == bits;
}

static inline bool is_undefined(const instruction *x)
{
    return x->op == OP_CONSTANT && x->offset[0];
}

static inline bool is_lookup(const instruction *x)
{
    return x->op >= OP_SAMPLE && x->op <= OP_FETCH_OWN;
}

static inline bool is_region(const instruction *x)
{
    return x->op == OP_IF || x->op == OP_LOOP;
}

static inline value_kind kind_of(gr_scalar scalar)
{
    return scalar == GR_SCALAR_FLOAT ? KIND_FLOAT : scalar == GR_SCALAR_BOOL ? KIND_BOOL : KIND_INT;
}

static inline float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
