/* Runs the built programs as a user would, in the test's own folder. */
#ifndef GR_TESTS_COMMAND_H
#define GR_TESTS_COMMAND_H

#include "tests/support/test.h"

/* The texts last until the test ends. */
typedef struct test_output {
    int status; /* the exit status, or 128 plus the signal that ended it */
    const char *out, *err;
} test_output;

/* Calls a function as if it were a program's main, in a process of its own. */
test_output test_capture(int (*body)(const char *argument), const char *argument);

typedef struct test_arguments {
    char words[1024], *at[64];
    int count;
} test_arguments;

/* The arguments of such a main: the program's name, then a line split at spaces. */
void test_split_line(test_arguments *args, const char *program, const char *line);

/* Runs a line of sh, with $GOLDRAST_BUILD first on the PATH and $ROOT set to the repository. */
test_output test_shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs a line as test_shell does, and fails the test, showing all output, on any other status. */
#define CHECK_RUN(status, ...) test_expect_status(__FILE__, __LINE__, status, test_shell(__VA_ARGS__))
test_output test_expect_status(const char *file, int line, int status, test_output output);

/* A whole file, with a NUL after it. It lasts until the test ends. bytes may be NULL. */
const char *test_read(const char *path, size_t *bytes);

#endif
