/* From files to tokens: the lexer and the preprocessor. */
#ifndef GR_COMPILER_TOKENS_H
#define GR_COMPILER_TOKENS_H

#include "rasterizer/compiler/support.h"

/* Of includes, macros, expressions and statements, so that no input overflows the stack. */
enum { MAX_NESTING = 200 };

typedef enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } token_kind;

typedef struct token {
    token_kind kind;
    const char *text;
    location at;
    int begin, end; /* bytes of at.file; for a macro's tokens, those of its whole use */
    bool starts_line, from_macro;
} token;

typedef LIST(token) token_list;

/* A #define or #undef, kept for the native GLSL. */
typedef struct directive {
    const char *text;
    int position; /* the index of the token after it */
} directive;

typedef struct macro macro;

typedef struct preprocessor {
    LIST(const char *) folders; /* searched by #include */
    LIST(const source *) files;
    LIST(const char *) real_paths;
    LIST(macro *) macros;
    LIST(directive) directives;
    token_list tokens;
    int depth;
} preprocessor;

/* NULL if the file cannot be read. */
const source *gr_read_source(const char *path);
/* The list ends with a TOKEN_END, which its count leaves out. */
token_list gr_lex(const source *file);
/* How tightly a binary operator binds, from 1; 0 for any other token. */
int gr_precedence(const token *symbol);

/* Appends a file's tokens to pp->tokens. */
void gr_preprocess(preprocessor *pp, const source *file);
/* The value of an #if line whose macros are expanded. */
bool gr_evaluate_condition(token_list line, location at);

#endif
