/* pixel, watch, --find-nan and --widen, as their users meet them. */
#include "tests/debug/series.h"
#include <stdio.h>
#include <stdlib.h>

static float texel_of(const char *file, int x, int y)
{
    gr_error err;
    gr_image image;
    float rgba[4];
    CHECK_OK(gr_image_read(&image, test_path(file), &err), err);
    size_t offset = (size_t)(y * image.width + x) * (size_t)gr_format_describe(image.format)->bytes;
    gr_decode_texels(rgba, image.format, (const char *)image.texels + offset, 1);
    gr_image_free(&image);
    return rgba[0];
}

TEST(a_loop_shows_each_iteration_with_its_line)
{
    const char *out = CHECK_SERIES(0, "pixel series 1 0 --target sum --fragment 2").out;
    CHECK_CONTAINS(out, "debug_steps.shader:11       return 0.5  [1 of 3]\n");
    CHECK_CONTAINS(out, "debug_steps.shader:11       return 0.33333334  [2 of 3]\n");
    CHECK_CONTAINS(out, "debug_steps.shader:11       return 0.25  [3 of 3]\n");
    CHECK_CONTAINS(out, "reciprocal(d)\n");
    CHECK_CONTAINS(out, "add(source * one, destination * one)");
    CHECK(!strstr(out, "once"));
    CHECK(!strstr(CHECK_SERIES(0, "pixel series 1 0").out, "debug_steps.shader"));
}

TEST(json_has_the_value_that_render_stores)
{
    CHECK_RUN(0, "goldrast render shadow-map --size 97x55 -o out");
    const char *json = CHECK_RUN(0, "goldrast pixel shadow-map 40 41 --size 97x55 --json").out;
    const char *value = strstr(json, "\n  \"value\": [");
    CHECK(value);
    CHECK_NEAR(strtof(strchr(value, '[') + 1, NULL), texel_of("out/shadow-map/final.png", 40, 41), 0);
    CHECK_CONTAINS(json, "\"command\": \"goldrast pixel shadow-map ");
    if (test_shell("command -v python3").status == 0)
        CHECK_RUN(
            0, "goldrast pixel deferred 40 41 --size 97x55 --full --vertices --uniforms --json >all.json && "
               "python3 -m json.tool all.json >/dev/null");
}

TEST(a_read_gives_a_command_that_ends_in_the_texel_that_was_read)
{
    const char *out =
        CHECK_RUN(0, "goldrast pixel shadow-map.nearest 40 41 --size 97x55 --value shadow_map").out;
    const char *tap = strstr(out, "256/256 of texel"), *command = strstr(out, "$ ");
    CHECK_THAT(tap && command, "%s", out);
    float read = strtof(strchr(tap, '=') + 1, NULL);
    const char *history = CHECK_RUN(0, "%.*s", (int)strcspn(command + 2, "\n"), command + 2).out;
    const char *stored = strstr(history, "\nshadow-0 = ");
    CHECK(stored);
    CHECK_NEAR(strtof(strchr(stored, '=') + 1, NULL), read, 0);
}

TEST(before_gives_a_target_as_that_pass_found_it)
{
    const char *out =
        CHECK_RUN(0, "goldrast pixel deferred 40 2 --size 97x55 --target radiance --before sky").out;
    CHECK_CONTAINS(out, "\npass lighting");
    CHECK_CONTAINS(out, ", until pass sky\n");
    CHECK(!strstr(out, "\npass sky"));
}

TEST(mistakes_get_errors_that_list_what_exists)
{
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 8 0").err,
                   "final is 8x6: X must be a whole number from 0 to 7");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 0 6").err, "from 0 to 5");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series -1 0").err, "from 0 to 7");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 0 0 --target some").err, "sum, final");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 0 0 --pass fin").err, "add <b>up, final");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 0 0 --pass final --target sum").err, "does not write");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 0 0 --fragment 3").err, "fragments 1 to 2");
    CHECK_CONTAINS(CHECK_SERIES(2, "pixel series 0 0 --value lowr").err, "reciprocal: d return");
    const char *err = CHECK_SERIES(2, "watch series lowr -o a.png").err;
    CHECK_CONTAINS(err, "fragment: x sum i lower color");
    CHECK_CONTAINS(err, "\"lower\"");
    CHECK_CONTAINS(CHECK_SERIES(2, "watch series sum -o a.jpg").err, ".dds, .pfm, .png or .html");
    CHECK_CONTAINS(CHECK_SERIES(2, "watch series sum --range 1,0").err, "lower first");
    CHECK_CONTAINS(CHECK_SERIES(2, "watch series sum --range 0,1 -o a.dds").err, "for a picture");
    CHECK_CONTAINS(CHECK_SERIES(2, "watch series d --occurrence 4").err, "no visible fragment");
}

TEST(watch_gives_exact_floats_of_the_chosen_assignment)
{
    CHECK_SERIES(0, "watch series reciprocal -o last.dds");
    CHECK_SERIES(0, "watch series reciprocal:return --occurrence 1 -o first.pfm");
    CHECK_SERIES(0, "watch series sum --line 17 -o start.dds");
    CHECK_CONTAINS(CHECK_SERIES(0, "watch series lower -o lower.dds").out, "at 16 of 8x6 pixels");
    for (int x = 0; x < 8; x++) {
        CHECK_NEAR(texel_of("last.dds", x, 2), 1 / (float)(x + 3), 0);
        CHECK_NEAR(texel_of("first.pfm", x, 2), 1 / (float)(x + 1), 0);
        CHECK_NEAR(texel_of("start.dds", x, 2), 0, 0);
        CHECK_NEAR(texel_of("lower.dds", x, 3), 0, 0);
        CHECK_NEAR(texel_of("lower.dds", x, 4), sqrtf((float)x + 1), 0);
    }
    CHECK_CONTAINS(CHECK_SERIES(0, "watch series x -o x.png").out,
                   "from 0 (dark blue) through green to 7 (yellow)");
    CHECK(texel_of("x.png", 0, 0) < 0.2F && texel_of("x.png", 7, 0) == 1);
}

TEST(find_nan_names_the_first_bad_number)
{
    CHECK_CONTAINS(CHECK_SERIES(0, "render series --find-nan").out, "no NaN, infinity or overflow");

    /* Columns 3 to 5 divide by zero, each in a different iteration. */
    const char *out = CHECK_SERIES(1, "render series --find-nan --set pole=5 -o out").out;
    CHECK_CONTAINS(out, "infinity in pass \"add <b>up\", draw \"once\", pixel (3, 0)\n"
                        "  return = inf in reciprocal(), tests/debug/shaders/debug_steps.shader:11\n"
                        "  series pixel series 3 0 --set pole=5 --size 8x6 --pass 'add <b>up' --full\n");
    CHECK(isinf(texel_of("out/series/sum.dds", 3, 0)));

    out = CHECK_SERIES(1, "render series --find-nan --set gain=-2").out;
    CHECK_CONTAINS(out,
                   "NaN in pass \"add <b>up\", draw \"once\", pixel (0, 4)\n  lower = NaN in fragment()");

    out = CHECK_SERIES(1, "render series --find-nan --set terms=1 --set gain=70000").out;
    CHECK_CONTAINS(out, "overflow in pass");
    CHECK_CONTAINS(out, "color.x = 70000, which sum (rgba16f) cannot hold");

    out = CHECK_SERIES(1, "render series --find-nan --set terms=1 --set gain=40000").out;
    CHECK_CONTAINS(out, "sum.r = inf, from a blend");
    CHECK_SERIES(0, "render series --find-nan --set terms=1 --set gain=40000 --widen");
}

TEST(widen_keeps_what_a_format_would_round_away)
{
    CHECK_SERIES(0, "render series --set terms=1 -o narrow");
    CHECK_SERIES(0, "render series --set terms=1 --widen -o wide");
    CHECK_NEAR(texel_of("wide/series/sum.dds", 2, 0), 2 / 3.0F, 0);
    CHECK_NEAR(texel_of("narrow/series/sum.dds", 2, 0), 1365.0 / 2048, 0);
    CHECK_RUN(1, "goldrast diff narrow/series/sum.dds wide/series/sum.dds");
    CHECK_CONTAINS(CHECK_SERIES(0, "pixel series 0 0 --widen").out,
                   "pixel series 0 0 --widen --size 8x6 --pass");
    CHECK_RUN(2, "goldrast verify deferred --widen --update");
}
