#include "golden/support/escape.h"
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define ALPHANUMERIC "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

static const char replacement[] = "\xef\xbf\xbd";

/* The length of the multi-byte character at text, or 0 if UTF-8 or XML forbids it. */
static size_t character_bytes(const uint8_t *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0xc0 || text[0] > 0xf4)
        return 0;
    size_t length = 2U + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool forbidden = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
    return code >= smallest[length] && code <= 0x10ffff && !forbidden ? length : 0;
}

static void write_text(FILE *out, const char *text, void (*write_ascii)(FILE *, int))
{
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        size_t length = character_bytes(at);
        if (length)
            fwrite(at, 1, length, out);
        else if (*at < 0x80)
            write_ascii(out, *at);
        else
            fputs(replacement, out);
        at += length ? length : 1;
    }
}

static void write_json_character(FILE *out, int c)
{
    if (c == '"' || c == '\\')
        fprintf(out, "\\%c", c);
    else if (c == '\n')
        fputs("\\n", out);
    else if (c < ' ' || c == '<')
        fprintf(out, "\\u%04x", c);
    else
        fputc(c, out);
}

void gr_json_string(FILE *out, const char *text)
{
    fputc('"', out);
    write_text(out, text, write_json_character);
    fputc('"', out);
}

void gr_json_number(FILE *out, double value)
{
    if (isnan(value))
        fputs("\"nan\"", out);
    else if (isinf(value))
        fputs(value < 0 ? "\"-inf\"" : "\"inf\"", out);
    else
        fprintf(out, "%.9g", value);
}

void gr_json_floats(FILE *out, const float *values, int count)
{
    fputc('[', out);
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        gr_json_number(out, (double)values[i]);
    }
    fputc(']', out);
}

void gr_json_doubles(FILE *out, const double *values, int count)
{
    fputc('[', out);
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "", out);
        gr_json_number(out, values[i]);
    }
    fputc(']', out);
}

static void write_markup_character(FILE *out, int c)
{
    if (strchr("&<>\"'", c))
        fprintf(out, "&#%d;", c);
    else if (c < ' ' && c != '\n' && c != '\t')
        fputs(replacement, out);
    else
        fputc(c, out);
}

void gr_markup_text(FILE *out, const char *text)
{
    write_text(out, text, write_markup_character);
}

void gr_url_path(FILE *out, const char *path)
{
    for (; *path; path++) {
        if (strchr(ALPHANUMERIC "-._/", *path))
            fputc(*path, out);
        else
            fprintf(out, "%%%02X", (uint8_t)*path);
    }
}

void gr_base64(FILE *out, const void *data, size_t bytes)
{
    static const char digits[] = ALPHANUMERIC "+/";
    char line[4096];
    for (const uint8_t *in = data; bytes > 0;) {
        size_t used = 0;
        for (; bytes > 0 && used < sizeof line; used += 4) {
            size_t taken = bytes < 3 ? bytes : 3;
            int group = in[0] << 16 | (taken > 1 ? in[1] << 8 : 0) | (taken > 2 ? in[2] : 0);
            for (size_t i = 0; i < 4; i++)
                line[used + i] = (char)(i <= taken ? digits[group >> (18 - 6 * i) & 63] : '=');
            in += taken;
            bytes -= taken;
        }
        fwrite(line, 1, used, out);
    }
}

void gr_shell_word(FILE *out, const char *word)
{
    if (*word && !word[strspn(word, ALPHANUMERIC "-+._/=,:@%")]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    }
    fputc('\'', out);
}
