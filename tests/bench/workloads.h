/* What the benchmark can time. */
#ifndef GR_BENCH_WORKLOADS_H
#define GR_BENCH_WORKLOADS_H

#include "techniques/technique.h"

enum { BENCH_MAX_WORKLOADS = 64 };

typedef struct bench_workloads {
    const gr_technique *at[BENCH_MAX_WORKLOADS + 1]; /* ends in NULL */
    int standard_count;                              /* those that count toward the headline come first */
} bench_workloads;

/* The six stress loads, the built-in techniques, and then the extras. */
bench_workloads bench_all_workloads(void);

#endif
