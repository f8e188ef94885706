/* A small rendered case with the tolerance of one of its targets, and ways to spoil a copy of it. */
#ifndef GR_TESTS_CHECK_FIXTURE_H
#define GR_TESTS_CHECK_FIXTURE_H

#include "golden/check/verdict.h"
#include "tests/support/oracle.h"

typedef struct fixture {
    oracle_frame *rendered;
    gr_target_list targets;
    gr_tolerance *tolerance;
    const gr_range *range;
    gr_image capture; /* RGBA32F */
} fixture;

fixture fixture_make(const gr_technique *technique, int width, int height, const char *target,
                     gr_profile profile);
void fixture_free(fixture *f);

/* Makes the capture equal to the reference again. */
void fixture_restore(fixture *f);
float *fixture_texel(const fixture *f, int x, int y);
/* Without refining, so that many can be tried cheaply. */
gr_verdict fixture_compare(const fixture *f);

#endif
