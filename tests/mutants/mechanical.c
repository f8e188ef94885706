#include "tests/mutants/mechanical.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT_BYTES = 64 };

typedef struct site {
    const gr_shader *shader;
    gr_stage stage;
    const char *line, *at;
    size_t length;
    char replacement[REPLACEMENT_BYTES];
} site;

/* Chooses evenly among the sites that it is offered, in one pass. */
typedef struct lottery {
    uint32_t state, offered;
    site chosen;
} lottery;

static uint32_t draw_below(lottery *l, uint32_t limit)
{
    return gr_hash(l->state += 0x9e3779b9U) % limit;
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool starts_word(const char *at)
{
    return word_length(at) > 0 && word_length(at - 1) == 0 && at[-1] != '.';
}

static bool change_constant(site *s, lottery *l)
{
    static const double factors[] = {0.5, 0.9, 1.1, 2};
    if (!starts_word(s->at) || !isdigit((unsigned char)*s->at))
        return false;
    char *end;
    double value = strtod(s->at, &end);
    s->length = (size_t)(end - s->at);
    if (strspn(s->at, "0123456789") == s->length || s->at[1] == 'x')
        snprintf(s->replacement, sizeof s->replacement, "%.0f", value + 1);
    else
        snprintf(s->replacement, sizeof s->replacement, "%#g",
                 value == 0 ? 0.1 : value * factors[draw_below(l, 4)]);
    return true;
}

static bool change_symbol(site *s)
{
    static const char *const swaps[][2] = {
        {" + ", " - "},   {" - ", " + "},   {" += ", " -= "}, {" -= ", " += "}, {" * ", " / "},
        {" / ", " * "},   {"(-", "("},      {"= -", "= "},    {", -", ", "},    {" < ", " > "},
        {" > ", " < "},   {" <= ", " > "},  {" >= ", " < "},  {"min(", "max("}, {"max(", "min("},
        {".xyz", ".yxz"}, {".rgb", ".bgr"}, {".xy", ".yx"},   {".x", ".y"},     {".y", ".x"},
        {".z", ".y"},     {".w", ".z"},     {".r", ".g"},     {".a", ".r"}};
    for (size_t i = 0; i < sizeof swaps / sizeof *swaps; i++) {
        s->length = strlen(swaps[i][0]);
        if (starts(s->at, swaps[i][0]) && (*s->at != '.' || word_length(s->at + s->length) == 0)) {
            snprintf(s->replacement, sizeof s->replacement, "%s", swaps[i][1]);
            return true;
        }
    }
    return false;
}

/* A variable that is read: not a call, a type, or what is declared or assigned. */
static bool is_operand(const char *at)
{
    const char *end = at + word_length(at);
    return starts_word(at) && !isdigit((unsigned char)*at) && *end != '(' && !starts(end, " =") &&
           !(*end == ' ' && (word_length(end + 1) > 0 || end[1] == '('));
}

/* The next other variable on the line takes its place. */
static bool change_operand(site *s, const char *line_end)
{
    s->length = word_length(s->at);
    for (const char *other = s->at + s->length; is_operand(s->at) && other < line_end; other++) {
        if (is_operand(other) && (word_length(other) != s->length || strncmp(other, s->at, s->length) != 0)) {
            snprintf(s->replacement, sizeof s->replacement, "%.*s", (int)word_length(other), other);
            return true;
        }
    }
    return false;
}

static void offer_line(lottery *l, site s)
{
    const char *end = s.line + strcspn(s.line, "\n"), *comment = strstr(s.line, "//");
    end = comment && comment < end ? comment : end;
    for (s.at = s.line + 1; s.at < end; s.at++)
        if ((change_constant(&s, l) || change_symbol(&s) || change_operand(&s, end)) &&
            draw_below(l, ++l->offered) == 0)
            l->chosen = s;
}

/* Statements and constants are edited. Loop headers are not, since a loop that never ends shows nothing. */
static void offer_stage(lottery *l, const gr_shader *shader, gr_stage stage)
{
    bool in_function = false;
    for (const char *line = shader->glsl[GR_MATH_NATIVE][stage]; *line && !starts(line, "void main()");) {
        const char *code = line + strspn(line, " ");
        in_function = *line == '{' || (in_function && *line != '}');
        if ((in_function && !starts(code, "for (") && !starts(code, "while (")) ||
            starts(line, "const float "))
            offer_line(l, (site){shader, stage, line});
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
}

static bool used_earlier(const gr_frame *frame, int pass, int draw)
{
    const gr_shader *shader = frame->passes[pass]->draws[draw]->desc.shader;
    for (int i = 0; i <= pass; i++)
        for (int k = 0; k < (i == pass ? draw : frame->passes[i]->draw_count); k++)
            if (frame->passes[i]->draws[k]->desc.shader == shader)
                return true;
    return false;
}

static bool apply(gr_frame *frame, const site *s)
{
    const char *source = s->shader->glsl[GR_MATH_NATIVE][s->stage];
    size_t bytes = strlen(source) + REPLACEMENT_BYTES;
    char *text = gr_frame_alloc(frame, bytes, 1);
    if (!text)
        return false;
    snprintf(text, bytes, "%.*s%s%s", (int)(s->at - source), source, s->replacement, s->at + s->length);
    for (int i = 0; i < frame->pass_count; i++)
        for (int k = 0; k < frame->passes[i]->draw_count; k++)
            if (frame->passes[i]->draws[k]->desc.shader == s->shader &&
                !use_text(frame->passes[i]->draws[k], s->stage, text))
                return false;
    return true;
}

const char *mutate_mechanically(gr_frame *frame, uint32_t seed)
{
    lottery l = {.state = seed};
    for (int i = 0; i < frame->pass_count; i++)
        for (int k = 0; k < frame->passes[i]->draw_count; k++)
            for (int stage = 0; stage < 2 && !used_earlier(frame, i, k); stage++)
                offer_stage(&l, frame->passes[i]->draws[k]->desc.shader, (gr_stage)stage);
    const site *s = &l.chosen;
    if (!s->shader || !s->line || !apply(frame, s))
        return NULL;
    const char *code = s->line + strspn(s->line, " "), *after = s->at + s->length;
    code = code < s->at ? code : s->at;
    return gr_label(frame, "%s: %.*s[%.*s|%s]%.*s", s->shader->name, (int)(s->at - code), code,
                    (int)s->length, s->at, s->replacement, (int)strcspn(after, "\n"), after);
}
