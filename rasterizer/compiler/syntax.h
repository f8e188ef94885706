/* A parsed shader. Names are resolved, types are checked and implicit conversions are spelled out. */
#ifndef GR_COMPILER_SYNTAX_H
#define GR_COMPILER_SYNTAX_H

#include "rasterizer/compiler/tokens.h"
#include "rasterizer/compiler/types.h"

typedef struct expression expression;
typedef struct statement statement;
typedef struct symbol symbol;

typedef enum symbol_kind {
    SYMBOL_LOCAL,
    SYMBOL_CONSTANT,
    SYMBOL_UNIFORM,
    SYMBOL_TEXTURE,
    SYMBOL_ATTRIBUTE,
    SYMBOL_VARYING,
    SYMBOL_OUTPUT,
    SYMBOL_SYSTEM, /* gl_Position and the like */
    SYMBOL_STRUCT,
    SYMBOL_FUNCTION,
} symbol_kind;

typedef LIST(symbol *) symbol_list;

/* A mention of a global. */
typedef struct use {
    symbol *target;
    location at;
} use;

struct symbol {
    symbol_kind kind;
    const char *name;
    const type *type; /* a function's result */
    location at;
    bool builtin, read_only;

    /* Globals. */
    int first_token, last_token;
    LIST(use) uses;
    bool reached[2];      /* by gr_stage */
    bool barred[2];       /* from a stage */
    int index;            /* among the shader's symbols of its kind */
    const uint32_t *bits; /* a constant's scalars */
    bool option;
    gr_interpolation interpolation;

    /* Functions. A built-in with no body is a primitive. */
    symbol_list parameters;
    statement *body;
    bool componentwise;

    /* Parameters. A `shared` one of a componentwise built-in may be a scalar among vectors. */
    bool copied_in, copied_out, shared;

    int slot; /* while lowering, where its scalars are */
};

typedef enum expression_kind {
    EXPRESSION_LITERAL,   /* bits */
    EXPRESSION_VARIABLE,  /* symbol */
    EXPRESSION_PICK,      /* the scalars `picked` of operand 0: a member or a swizzle */
    EXPRESSION_INDEX,     /* operand 0 [ operand 1 ] */
    EXPRESSION_UNARY,     /* op */
    EXPRESSION_BINARY,    /* op */
    EXPRESSION_CHOICE,    /* ?:, and so also && and || */
    EXPRESSION_ASSIGN,    /* op is empty for a plain assignment */
    EXPRESSION_CALL,      /* symbol */
    EXPRESSION_CONSTRUCT, /* also a conversion */
} expression_kind;

typedef LIST(expression *) expression_list;

struct expression {
    expression_kind kind;
    const type *type;
    location at;
    expression_list operands;
    bool constant;
    int height;

    uint32_t bits;
    symbol *symbol;
    const int *picked;
    const char *op;
    bool yields_old_value; /* x++ */
};

typedef enum statement_kind {
    STATEMENT_BLOCK,
    STATEMENT_DECLARE,
    STATEMENT_EXPRESSION,
    STATEMENT_IF,
    STATEMENT_LOOP,
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN,
    STATEMENT_DISCARD,
} statement_kind;

struct statement {
    statement_kind kind;
    location at;
    LIST(statement *) children; /* of a block; a loop's initialization */
    symbol *variable;
    expression *value; /* also an initializer or a condition; may be NULL */
    statement *body, *otherwise;
    expression_list steps;
};

typedef struct module {
    const char *name;
    const source *file;
    const preprocessor *input;
    symbol_list globals;
    symbol *entry[2]; /* by gr_stage; the fragment stage may have none */

    /* What the stages reach, in order of declaration; outputs even if they do not. */
    symbol_list uniforms, textures, attributes, varyings, outputs;
    type *uniform_block;
} module;

/* Parses the built-ins and then the file. */
module *gr_parse(preprocessor *pp, const source *file);
/* Finds the entry points and what they reach. */
void gr_find_interface(module *shader);
symbol *gr_find_global(const module *shader, const char *name);
/* The scalars of a constant expression. */
const uint32_t *gr_evaluate_constant(const expression *e);

#endif
