/* The test harness. TEST(name) defines and registers a test; a failed check ends it. */
#ifndef GR_TESTS_TEST_H
#define GR_TESTS_TEST_H

#include "rasterizer/goldrast.h"
#include <math.h>
#include <string.h>

void test_register(const char *file, const char *name, void (*run)(void));
_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void test_skip(const char *reason);

/* A path inside this test's own empty folder. It lasts until the test ends. */
const char *test_path(const char *name);
/* Writes a file in that folder and returns its path. */
const char *test_write(const char *name, const void *data, size_t bytes);
/* A path inside the third-party sample files, $GOLDRAST_SAMPLES. Skips the test without them. */
const char *test_sample(const char *name);
/* A context that lasts until the test ends. */
gr_context *test_context(void);
/* Seeded random numbers: 32 bits, and uniform in [low, high). */
uint32_t test_random(uint64_t *state);
double test_uniform(uint64_t *state, double low, double high);

#define TEST(name) \
    static void name(void); \
    __attribute__((constructor)) static void register_##name(void) \
    { \
        test_register(__FILE__, #name, name); \
    } \
    static void name(void)

#define CHECK_THAT(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)
/* For a call that fills the gr_error `err` when it fails. */
#define CHECK_OK(call, err) CHECK_THAT(call, "%s: %s", #call, (err).message)
#define CHECK_EQ(actual, expected) \
    test_equal(__FILE__, __LINE__, #actual, (long long)(actual), (long long)(expected))
#define CHECK_NEAR(actual, expected, tolerance) \
    test_near(__FILE__, __LINE__, #actual, (double)(actual), (double)(expected), (double)(tolerance))
#define CHECK_CONTAINS(text, part) CHECK_THAT(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

static inline void test_equal(const char *file, int line, const char *what, long long actual,
                              long long expected)
{
    if (actual != expected)
        test_fail(file, line, "%s is %lld (%#llx), not %lld (%#llx)", what, actual,
                  (unsigned long long)actual, expected, (unsigned long long)expected);
}

static inline void test_near(const char *file, int line, const char *what, double actual, double expected,
                             double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        test_fail(file, line, "%s is %.9g, not within %.3g of %.9g", what, actual, tolerance, expected);
}

#endif
