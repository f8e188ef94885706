/* Whole cases on the driver: through goldrast-gl, and from an export folder alone. */
#include "tests/gl/checks/checks.h"
#include "tests/support/command.h"

#define SIZE " --size 160x90"

static void replay_export(const char *name)
{
    gr_gl_close(test_gl(GR_MATH_NATIVE));
    if (test_shell("command -v python3").status != 0)
        test_skip("replaying an export needs python3");
    CHECK_RUN(0, "goldrast export %s" SIZE " -o export", name);
    CHECK_RUN(0, "python3 \"$ROOT/tests/export/replay.py\" export final.png");

    CHECK_RUN(0, "goldrast check %s final.png" SIZE, name);

    /* The same driver with the same commands: only compiling the options in may move a rounding. */
    CHECK_RUN(0, "goldrast-gl render %s" SIZE " --math native -o gl", name);
    CHECK_RUN(0, "goldrast diff gl/%s/final.png final.png --abs 0.004", name);
}

TEST(an_export_of_deferred_replays_from_its_files_alone)
{
    replay_export("deferred");
}

TEST(an_export_with_a_shadow_map_replays_from_its_files_alone)
{
    replay_export("shadow-map");
}
