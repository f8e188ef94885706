/* Seeded edits of a shader's text: a constant, sign, operator or operand changed. */
#ifndef GR_TESTS_MUTANTS_MECHANICAL_H
#define GR_TESTS_MUTANTS_MECHANICAL_H

#include "tests/mutants/mutant.h"

/* Edits one place in one of the frame's shaders, and returns a description that lasts as long as the
 * frame, or NULL. The result may not compile. */
const char *mutate_mechanically(gr_frame *frame, uint32_t seed);

#endif
