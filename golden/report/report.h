/* The page that `check --report` writes: every case's verdict and images, in one HTML file. */
#ifndef GR_GOLDEN_REPORT_H
#define GR_GOLDEN_REPORT_H

#include "golden/check/case_check.h"
#include "golden/support/results.h"

typedef struct gr_report gr_report;

gr_report *gr_report_begin(gr_error *err);

/* detail is the text that `check` prints for the case. check is NULL for a case that could not be
 * judged; nothing of it is kept, so it may be freed afterwards. */
bool gr_report_add(gr_report *report, gr_call *call, const char *case_name, gr_outcome outcome,
                   const char *detail, const gr_case_check *check);

/* Writes the page, whole or not at all, and frees the report. */
bool gr_report_end(gr_report *report, const char *path, gr_error *err);
/* Frees the report of a run that broke off. It may be NULL. */
void gr_report_discard(gr_report *report);

#endif
