#include "golden/export/json.h"
#include "golden/support/escape.h"
#include <assert.h>
#include <math.h>
#include <stdlib.h>

FILE *gr_json_key(gr_json *json, const char *key)
{
    struct gr_json_level *level = &json->levels[json->depth];
    if (level->has_members)
        fputs(level->one_line ? ", " : ",", json->out);
    if (json->depth > 0 && !level->one_line)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    level->has_members = true;
    if (key) {
        gr_json_string(json->out, key);
        fputs(": ", json->out);
    }
    return json->out;
}

static void begin(gr_json *json, const char *key, const char brackets[2], bool one_line)
{
    assert(json->depth + 1 < GR_JSON_MAX_DEPTH);
    fputc(brackets[0], gr_json_key(json, key));
    one_line |= json->levels[json->depth].one_line;
    json->levels[++json->depth] = (struct gr_json_level){.closer = brackets[1], .one_line = one_line};
}

void gr_json_object(gr_json *json, const char *key)
{
    begin(json, key, "{}", false);
}

void gr_json_record(gr_json *json, const char *key)
{
    begin(json, key, "{}", true);
}

void gr_json_array(gr_json *json, const char *key)
{
    begin(json, key, "[]", false);
}

void gr_json_end(gr_json *json)
{
    struct gr_json_level level = json->levels[json->depth--];
    if (level.has_members && !level.one_line)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    fputc(level.closer, json->out);
    if (json->depth == 0)
        fputc('\n', json->out);
}

void gr_json_text(gr_json *json, const char *key, const char *text)
{
    if (text)
        gr_json_string(gr_json_key(json, key), text);
    else
        fputs("null", gr_json_key(json, key));
}

void gr_json_bool(gr_json *json, const char *key, bool value)
{
    fputs(value ? "true" : "false", gr_json_key(json, key));
}

void gr_json_int(gr_json *json, const char *key, long long value)
{
    fprintf(gr_json_key(json, key), "%lld", value);
}

void gr_json_float(gr_json *json, const char *key, float value)
{
    gr_json_number(gr_json_key(json, key), (double)value);
}

static void print_double(FILE *out, double value)
{
    char brief[32];
    snprintf(brief, sizeof brief, "%.15g", value);
    if (!isfinite(value))
        gr_json_number(out, value);
    else if (strtod(brief, NULL) == value)
        fputs(brief, out);
    else
        fprintf(out, "%.17g", value);
}

void gr_json_exact(gr_json *json, const char *key, const double *values, int count)
{
    if (count == 1) {
        print_double(gr_json_key(json, key), *values);
        return;
    }
    begin(json, key, "[]", true);
    for (int i = 0; i < count; i++)
        print_double(gr_json_key(json, NULL), values[i]);
    gr_json_end(json);
}
