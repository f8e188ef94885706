#include "rasterizer/compiler/tokens.h"
#include <ctype.h>
#include <stdio.h>

enum { MAX_SOURCE_BYTES = 1 << 22 };

const source *gr_read_source(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return NULL;
    source *file = BOX(source, .path = path);
    LIST(char) bytes = {0};
    int c, previous = 0;
    while ((c = getc(stream)) > 0 && bytes.count < MAX_SOURCE_BYTES) {
        if (c != '\n' || previous != '\r')
            PUSH(bytes, (char)(c == '\r' ? '\n' : c));
        previous = c;
    }
    bool failed = ferror(stream);
    fclose(stream);
    if (c == 0)
        gr_refuse((location){file}, "the file holds a zero byte; save it as UTF-8 text");
    if (c != EOF)
        gr_refuse((location){file}, "the file is longer than %d bytes", MAX_SOURCE_BYTES);
    PUSH(bytes, 0);
    file->text = bytes.items + (starts_with(bytes.items, "\xef\xbb\xbf") ? 3 : 0);
    return failed ? NULL : file;
}

typedef struct lexer {
    location at;
    const char *next;
} lexer;

static void advance(lexer *l, size_t bytes)
{
    for (; bytes; bytes--) {
        bool newline = *l->next++ == '\n';
        l->at.line += newline;
        l->at.column = newline ? 1 : l->at.column + 1;
    }
}

/* Returns whether a line ended. */
static bool skip_space(lexer *l)
{
    for (bool line_ended = false;;) {
        if (starts_with(l->next, "//")) {
            advance(l, strcspn(l->next, "\n"));
        } else if (starts_with(l->next, "/*")) {
            const char *close = strstr(l->next + 2, "*/");
            if (!close)
                gr_refuse(l->at, "this comment is never closed");
            advance(l, (size_t)(close + 2 - l->next));
        } else if (starts_with(l->next, "\\\n")) {
            advance(l, 2);
        } else if (isspace((unsigned char)*l->next)) {
            line_ended |= *l->next == '\n';
            advance(l, 1);
        } else {
            return line_ended;
        }
    }
}

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static size_t number_length(const char *s)
{
    bool hexadecimal = s[1] == 'x' || s[1] == 'X';
    size_t n = 1;
    while (is_name_part(s[n]) || s[n] == '.' ||
           (!hexadecimal && (s[n] == '+' || s[n] == '-') && (s[n - 1] == 'e' || s[n - 1] == 'E')))
        n++;
    return n;
}

static size_t measure_token(const lexer *l, token_kind *kind)
{
    const char *s = l->next;
    size_t n = 0;
    if (isdigit((unsigned char)s[*s == '.'])) {
        *kind = TOKEN_NUMBER;
        return number_length(s);
    }
    if (is_name_part(*s)) {
        *kind = TOKEN_NAME;
        while (is_name_part(s[n]))
            n++;
        return n;
    }
    if (*s == '"') {
        *kind = TOKEN_STRING;
        n = 1 + strcspn(s + 1, "\"\n");
        if (s[n] != '"')
            gr_refuse(l->at, "this quotation mark is never closed");
        return n + 1;
    }
    if (!ispunct((unsigned char)*s))
        gr_refuse(l->at, "the byte 0x%02x is not allowed outside a comment", (unsigned char)*s);
    *kind = TOKEN_SYMBOL;
    for (n = 3; n > 1; n--) {
        char symbol[4] = {0};
        if (strnlen(s, n) == n &&
            gr_is_among(memcpy(symbol, s, n),
                        "<<= >>= << >> <= >= == != && || ^^ ++ -- += -= *= /= %= &= |= ^="))
            break;
    }
    return n;
}

token_list gr_lex(const source *file)
{
    lexer l = {{file, 1, 1}, file->text};
    token_list tokens = {0};
    for (;;) {
        token t = {.starts_line = skip_space(&l) || !tokens.count || !*l.next};
        int length = *l.next ? (int)measure_token(&l, &t.kind) : 0;
        t.text = gr_string("%.*s", length, l.next);
        t.at = l.at;
        t.begin = (int)(l.next - file->text);
        t.end = t.begin + length;
        PUSH(tokens, t);
        if (!length)
            return (token_list){tokens.items, tokens.count - 1};
        advance(&l, (size_t)length);
    }
}

int gr_precedence(const token *symbol)
{
    static const char *const levels[] = {"||",    "^^",        "&&",    "|",   "^",    "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (int i = 0; symbol->kind == TOKEN_SYMBOL && i < COUNT_OF(levels); i++)
        if (gr_is_among(symbol->text, levels[i]))
            return i + 1;
    return 0;
}
