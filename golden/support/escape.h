/* Writes any text so that it stays text. Bytes that are not UTF-8 become U+FFFD. */
#ifndef GR_GOLDEN_ESCAPE_H
#define GR_GOLDEN_ESCAPE_H

#include <stddef.h>
#include <stdio.h>

/* With its quotes. It is also safe inside an HTML script element. */
void gr_json_string(FILE *out, const char *text);
/* Nine digits, which keep any float. NaN and infinities are the strings "nan", "inf" and "-inf". */
void gr_json_number(FILE *out, double value);
void gr_json_floats(FILE *out, const float *values, int count);
void gr_json_doubles(FILE *out, const double *values, int count);

/* For the content or a quoted attribute of an XML or HTML element. */
void gr_markup_text(FILE *out, const char *text);
/* A relative path, percent-encoded for a link. */
void gr_url_path(FILE *out, const char *path);
void gr_base64(FILE *out, const void *data, size_t bytes);
/* One word of a shell command, quoted if it needs to be. */
void gr_shell_word(FILE *out, const char *word);

#endif
