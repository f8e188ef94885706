/* How the debugging commands name and print things. */
#ifndef GR_GOLDEN_DEBUG_WORDS_H
#define GR_GOLDEN_DEBUG_WORDS_H

#include "golden/case.h"

/* With the fewest digits that keep it. */
void gr_print_float(FILE *out, float value);
/* One bare, and several in parentheses. */
void gr_print_floats(FILE *out, const float *values, int count);
void gr_print_scalar(FILE *out, gr_scalar scalar, uint32_t bits);
/* A matrix is printed column by column. */
void gr_print_value(FILE *out, gr_scalar scalar, int rows, int columns, const uint32_t *bits);
/* All of a texel as one hexadecimal number. */
void gr_print_bits(FILE *out, gr_format format, const gr_texel *texel);

const char *gr_fate_name(gr_fate fate);
const char *gr_lookup_name(gr_lookup_kind kind);

/* The varying that starts at component `first`, such as "uv", or "uv.y" if that is all that is read.
 * Returns how many components it has. */
enum { GR_VARYING_NAME_BYTES = 128 };
int gr_name_varying(char name[GR_VARYING_NAME_BYTES], const gr_shader *shader, int first);

/* Prints `goldrast pixel CASE X Y` with the case's options, to be pasted. A target is named unless it is NULL
 * or `final`. More options may follow. */
void gr_print_pixel_command(FILE *out, const gr_call *call, const gr_loaded_case *loaded,
                            const gr_target *target, int x, int y);
/* Prints " --NAME VALUE". */
void gr_print_option(FILE *out, const char *name, const char *value);

/* The index of the pass that an option names. Leaves *pass alone if the option was not given. */
bool gr_option_pass(gr_call *call, const char *option, const gr_frame *frame, int *pass);

bool gr_pass_names(const gr_pass *pass, const char *name);
/* Lists the values of the passes from first up to end, by function. */
bool gr_print_value_names(FILE *out, const gr_frame *frame, int first, int end, gr_error *err);
/* Fails, with that list on stderr, unless one of those passes has the value. */
bool gr_check_value_name(const gr_frame *frame, int first, int end, const char *name, gr_error *err);

#endif
