/* Prints JSON with its commas and indentation. Each key is NULL for the top value and inside an array. */
#ifndef GR_GOLDEN_EXPORT_JSON_H
#define GR_GOLDEN_EXPORT_JSON_H

#include <stdbool.h>
#include <stdio.h>

enum { GR_JSON_MAX_DEPTH = 16 };

typedef struct gr_json {
    FILE *out;
    int depth;
    struct gr_json_level {
        char closer;
        bool one_line, has_members;
    } levels[GR_JSON_MAX_DEPTH];
} gr_json;

/* A record is an object that is printed on one line, with all that it holds. */
void gr_json_object(gr_json *json, const char *key);
void gr_json_record(gr_json *json, const char *key);
void gr_json_array(gr_json *json, const char *key);
void gr_json_end(gr_json *json);

/* Starts a member, and returns the stream for the caller to print its value to. */
FILE *gr_json_key(gr_json *json, const char *key);

void gr_json_text(gr_json *json, const char *key, const char *text); /* NULL is null */
void gr_json_bool(gr_json *json, const char *key, bool value);
void gr_json_int(gr_json *json, const char *key, long long value);
void gr_json_float(gr_json *json, const char *key, float value);
/* With the digits that keep each double; a count of 1 gives a number, and any other an array. */
void gr_json_exact(gr_json *json, const char *key, const double *values, int count);

#endif
