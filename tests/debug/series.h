/* A user's program whose one case, "series", draws debug_steps.shader twice, adding, into a half float target
 * "sum" and presents that. Its parameters pole, gain and terms plant NaNs, infinities and overflows. */
#ifndef GR_TESTS_SERIES_H
#define GR_TESTS_SERIES_H

#include "tests/support/command.h"

/* The line is split at spaces. */
int series_main(const char *line);
#define CHECK_SERIES(status, line) \
    test_expect_status(__FILE__, __LINE__, status, test_capture(series_main, line " --size 8x6"))

#endif
