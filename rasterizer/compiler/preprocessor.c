#include "rasterizer/compiler/tokens.h"
#include <stdlib.h>

enum { MAX_TOKENS = 1 << 20 };

struct macro {
    const char *name; /* empty after #undef */
    bool has_parameters, expanding;
    LIST(const char *) parameters;
    token_list body;
};

typedef struct conditional {
    location at;
    bool active, decided, after_else;
} conditional;

typedef LIST(conditional) conditional_stack;

static macro *find_macro(const preprocessor *pp, const token *name)
{
    if (name->kind == TOKEN_NAME)
        EACH (m, pp->macros)
            if (same(m->name, name->text))
                return m;
    return NULL;
}

static token_list slice(token_list tokens, int begin, int end)
{
    return (token_list){tokens.items + begin, end - begin};
}

static void expand(preprocessor *pp, token_list *out, token_list in);

/* Reads the arguments after the name at `*position`, which moves to the closing parenthesis. */
static token_list *read_arguments(preprocessor *pp, const macro *m, token_list in, int *position)
{
    location at = in.items[*position].at;
    LIST(token_list) arguments = {0};
    int begin = *position + 2, depth = 0;
    for (int i = begin; i < in.count; i++) {
        const char *symbol = in.items[i].text;
        depth += same(symbol, "(") - same(symbol, ")");
        if (depth > 0 || (depth == 0 && !same(symbol, ",")))
            continue;
        token_list argument = {0};
        expand(pp, &argument, slice(in, begin, i));
        if (i > begin || m->parameters.count)
            PUSH(arguments, argument);
        begin = i + 1;
        if (depth == 0)
            continue;
        if (arguments.count != m->parameters.count)
            gr_refuse(at, "the macro '%s' takes %d arguments, not %d", m->name, m->parameters.count,
                      arguments.count);
        *position = i;
        return arguments.items;
    }
    gr_refuse(at, "the arguments of the macro '%s' are never closed", m->name);
}

static token_list substitute(const macro *m, const token_list *arguments, const token *first,
                             const token *last)
{
    token_list result = {0};
    for (int i = 0; i < m->body.count; i++) {
        token_list part = slice(m->body, i, i + 1);
        for (int p = 0; arguments && p < m->parameters.count; p++)
            if (same(m->parameters.items[p], m->body.items[i].text))
                part = arguments[p];
        for (int k = 0; k < part.count; k++)
            PUSH(result, (token){part.items[k].kind, part.items[k].text, first->at, first->begin, last->end,
                                 .from_macro = true});
    }
    return result;
}

static void expand(preprocessor *pp, token_list *out, token_list in)
{
    pp->depth++;
    for (int i = 0; i < in.count; i++) {
        const token *first = &in.items[i];
        if (pp->depth > MAX_NESTING || out->count > MAX_TOKENS)
            gr_refuse(first->at, "macros expand too far here");
        macro *m = find_macro(pp, first);
        if (!m || m->expanding || (m->has_parameters && (i + 1 == in.count || !same(first[1].text, "(")))) {
            PUSH(*out, *first);
            continue;
        }
        const token_list *arguments = m->has_parameters ? read_arguments(pp, m, in, &i) : NULL;
        m->expanding = true;
        expand(pp, out, substitute(m, arguments, first, &in.items[i]));
        m->expanding = false;
    }
    pp->depth--;
}

/* In these functions `line` starts with the '#'. */
static const token *macro_name(token_list line)
{
    if (line.count < 3 || line.items[2].kind != TOKEN_NAME)
        gr_refuse(line.items[1].at, "#%s needs a name", line.items[1].text);
    return &line.items[2];
}

static bool same_tokens(token_list a, token_list b)
{
    for (int i = 0; i < a.count && i < b.count; i++)
        if (!same(a.items[i].text, b.items[i].text))
            return false;
    return a.count == b.count;
}

static void define(preprocessor *pp, token_list line)
{
    const token *name = macro_name(line);
    macro *m = BOX(macro, .name = name->text);
    int next = 3;
    m->has_parameters = line.count > 3 && same(name[1].text, "(") && name[1].begin == name->end;
    if (m->has_parameters) {
        for (next++; next < line.count && line.items[next].kind == TOKEN_NAME;) {
            PUSH(m->parameters, line.items[next++].text);
            next += same(line.items[next].text, ",");
        }
        if (next >= line.count || !same(line.items[next++].text, ")"))
            gr_refuse(name->at, "the parameters of '%s' must be names, closed by ')'", m->name);
    }
    m->body = slice(line, next, line.count);
    const macro *earlier = find_macro(pp, name);
    if (!earlier)
        PUSH(pp->macros, m);
    else if (!same_tokens(earlier->body, m->body))
        gr_refuse(name->at, "the macro '%s' is already defined as something else", m->name);
}

static void include(preprocessor *pp, token_list line)
{
    const token *name = &line.items[line.count - 1];
    if (line.count != 3 || name->kind != TOKEN_STRING)
        gr_refuse(line.items[1].at, "#include needs a path in quotation marks");
    const char *wanted = gr_string("%.*s", name->end - name->begin - 2, name->text + 1);
    const char *own = name->at.file->path, *slash = strrchr(own, '/');
    int folder_length = slash && *wanted != '/' ? (int)(slash + 1 - own) : 0;
    const source *file = gr_read_source(gr_string("%.*s%s", folder_length, own, wanted));
    for (int i = 0; !file && i < pp->folders.count; i++) {
        const char *folder = pp->folders.items[i];
        file = gr_read_source(same(folder, ".") ? wanted : gr_string("%s/%s", folder, wanted));
    }
    if (!file)
        gr_refuse(name->at, "cannot find %s beside this file or in an -I folder", name->text);
    gr_preprocess(pp, file);
}

static bool holds(preprocessor *pp, token_list line)
{
    const char *keyword = line.items[1].text;
    if (gr_is_among(keyword, "ifdef ifndef"))
        return (find_macro(pp, macro_name(line)) != NULL) == same(keyword, "ifdef");
    token_list resolved = {0}, expanded = {0};
    for (int i = 2; i < line.count; i++) {
        token t = line.items[i];
        if (same(t.text, "defined")) {
            int parentheses = same(line.items[i + 1].text, "(");
            i += 1 + 2 * parentheses;
            if (i >= line.count)
                gr_refuse(t.at, "'defined' needs a name");
            t.kind = TOKEN_NUMBER;
            t.text = find_macro(pp, &line.items[i - parentheses]) ? "1" : "0";
        }
        PUSH(resolved, t);
    }
    expand(pp, &expanded, resolved);
    return gr_evaluate_condition(expanded, line.items[1].at);
}

static bool is_active(const conditional_stack *open)
{
    return !open->count || open->items[open->count - 1].active;
}

static void follow_conditional(preprocessor *pp, conditional_stack *open, token_list line)
{
    const token *keyword = &line.items[1];
    if (starts_with(keyword->text, "if"))
        PUSH(*open, (conditional){keyword->at, .decided = !is_active(open)});
    if (!open->count)
        gr_refuse(keyword->at, "#%s without #if", keyword->text);
    conditional *top = &open->items[open->count - 1];
    if (same(keyword->text, "endif")) {
        open->count--;
        return;
    }
    if (top->after_else)
        gr_refuse(keyword->at, "#%s after #else", keyword->text);
    top->after_else = same(keyword->text, "else");
    top->active = !top->decided && (top->after_else || holds(pp, line));
    top->decided |= top->active;
}

static void obey(preprocessor *pp, token_list line)
{
    const token *keyword = &line.items[1];
    const char *whole = gr_string("%.*s", line.items[line.count - 1].end - line.items->begin,
                                  keyword->at.file->text + line.items->begin);
    if (same(keyword->text, "include")) {
        include(pp, line);
    } else if (same(keyword->text, "define")) {
        define(pp, line);
        PUSH(pp->directives, (directive){whole, pp->tokens.count});
    } else if (same(keyword->text, "undef")) {
        macro *m = find_macro(pp, macro_name(line));
        if (m)
            m->name = "";
        PUSH(pp->directives, (directive){whole, pp->tokens.count});
    } else if (same(keyword->text, "error")) {
        gr_refuse(keyword->at, "%s", whole);
    } else if (!same(whole, "#pragma once")) {
        gr_refuse(keyword->at, "the dialect has no #%s", keyword->text);
    }
}

static bool is_new(preprocessor *pp, const source *file)
{
    char *resolved = realpath(file->path, NULL);
    const char *real_path = gr_string("%s", resolved ? resolved : file->path);
    free(resolved);
    for (int i = 0; i < pp->real_paths.count; i++)
        if (same(pp->real_paths.items[i], real_path))
            return false;
    PUSH(pp->real_paths, real_path);
    PUSH(pp->files, file);
    return true;
}

static bool starts_directive(const token *t)
{
    return t->starts_line && same(t->text, "#");
}

void gr_preprocess(preprocessor *pp, const source *file)
{
    if (!is_new(pp, file))
        return;
    if (++pp->depth > MAX_NESTING)
        gr_refuse((location){file}, "includes are nested too deeply");
    token_list tokens = gr_lex(file);
    conditional_stack open = {0};
    for (int begin = 0, end; begin < tokens.count; begin = end) {
        bool is_directive = starts_directive(&tokens.items[begin]);
        for (end = begin + 1; end < tokens.count; end++)
            if (is_directive ? tokens.items[end].starts_line : starts_directive(&tokens.items[end]))
                break;
        token_list run = slice(tokens, begin, end);
        if (!is_directive && is_active(&open))
            expand(pp, &pp->tokens, run);
        if (!is_directive || run.count == 1)
            continue;
        if (gr_is_among(run.items[1].text, "if ifdef ifndef elif else endif"))
            follow_conditional(pp, &open, run);
        else if (is_active(&open))
            obey(pp, run);
    }
    if (open.count)
        gr_refuse(open.items[open.count - 1].at, "this #if has no #endif");
    pp->depth--;
}
