/* The outcome of each case in a run that judges cases, with --expected-failures and --junit applied. */
#ifndef GR_GOLDEN_RESULTS_H
#define GR_GOLDEN_RESULTS_H

#include "golden/command.h"

typedef enum gr_outcome {
    GR_PASSED,
    GR_FAILED,
    GR_ERRED, /* could not be judged, which no list excuses */
    GR_FAILED_AS_EXPECTED,
    GR_PASSED_UNEXPECTEDLY,
    GR_OUTCOME_COUNT
} gr_outcome;

typedef struct gr_results gr_results;

/* Reads the expected failures. NULL, with call->error filled, on failure. */
gr_results *gr_results_begin(gr_call *call);

/* Records GR_PASSED, GR_FAILED or GR_ERRED, timed from the previous record, and returns the outcome as
 * the expected failures change it. detail is copied; its first line should stand on its own. */
gr_outcome gr_results_add(gr_results *results, const char *case_name, gr_outcome outcome, const char *detail);

/* "ok", "FAIL", "ERROR", "xfail" or "XPASS". */
const char *gr_outcome_label(gr_outcome outcome);
/* A line such as "108 passed, 2 failed". */
void gr_results_summary(FILE *out, const gr_results *results);

/* Writes the JUnit file, frees the results and gives the exit status. No results at all is an error. */
gr_exit gr_results_end(gr_results *results);
/* Frees the results of a run that broke off. They may be NULL. */
void gr_results_discard(gr_results *results);

#endif
