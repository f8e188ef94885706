/* The benchmark races the same work, and says so in its last line. No test depends on how fast it is. */
#include "tests/gl/checks/checks.h"
#include "tests/support/command.h"

TEST(the_benchmark_gets_matching_images_and_ends_with_its_speedup)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    bool is_llvmpipe = strstr(gr_gl_renderer(gl), "llvmpipe") != NULL;
    gr_gl_close(gl);
    if (!is_llvmpipe)
        test_skip("the driver is not llvmpipe");
    const char *out =
        CHECK_RUN(0, "goldrast-bench speed --rounds 1 --size 960x540 load-lights load-particles").out;
    const char *last = strstr(out, "\nspeedup over llvmpipe: geomean ");
    CHECK_THAT(last && strchr(last + 1, '\n')[1] == '\0', "%s", out);
}
