#include "golden/support/preview.h"
#include "tests/support/command.h"

static void write_image(const char *name, gr_format format, int width, int height, void *texels)
{
    gr_error err;
    CHECK_OK(gr_image_write(&(gr_image){format, width, height, texels}, test_path(name), &err), err);
}

static int diff_floats(float a, float b, const char *options)
{
    write_image("a.dds", GR_FORMAT_R32F, 1, 1, &a);
    write_image("b.dds", GR_FORMAT_R32F, 1, 1, &b);
    return test_shell("goldrast diff a.dds b.dds %s", options).status;
}

TEST(diff_is_exact_unless_a_tolerance_is_given)
{
    CHECK_EQ(diff_floats(1, 1, ""), 0);
    CHECK_EQ(diff_floats(1, 1 + 0x1p-23f, ""), 1);
    CHECK_EQ(diff_floats(0, 0x1p-149f, ""), 1);
    CHECK_EQ(diff_floats(0, 0x1p-149f, "--abs 0"), 1);
    CHECK_EQ(diff_floats(0, -0.0f, ""), 1);
    CHECK_EQ(diff_floats(0, -0.0f, "--ulp 0"), 0);
    CHECK_EQ(diff_floats(1 - 0x1p-24f, 1 + 0x1p-23f, "--ulp 2"), 0);
    CHECK_EQ(diff_floats(1 - 0x1p-24f, 1 + 0x1p-22f, "--ulp 2"), 1);
    CHECK_EQ(diff_floats(-0x1p-149f, 0x1p-149f, "--ulp 1"), 1);
    CHECK_EQ(diff_floats(8, 8.5f, "--abs 0.5"), 0);
    CHECK_EQ(diff_floats(8, 8.5f, "--abs 0.49"), 1);
    CHECK_EQ(diff_floats(100, 99, "--rel 0.01"), 0);
    CHECK_EQ(diff_floats(100, 98, "--rel 0.01"), 1);
    CHECK_EQ(diff_floats(100, 98, "--rel 0.01 --abs 2"), 0);
    CHECK_EQ(diff_floats(1, 1, "--abs -1"), 2);
    CHECK_EQ(diff_floats(1, 1, "--abs nan"), 2);
}

TEST(no_tolerance_excuses_a_nan_or_an_infinity)
{
    static const char lax[] = "--abs 3e38 --rel 10 --ulp 1e30";
    CHECK_EQ(diff_floats(NAN, -NAN, ""), 0);
    CHECK_EQ(diff_floats(INFINITY, INFINITY, ""), 0);
    CHECK_EQ(diff_floats(NAN, 1, lax), 1);
    CHECK_EQ(diff_floats(3e38f, INFINITY, lax), 1);
    CHECK_EQ(diff_floats(INFINITY, NAN, lax), 1);
}

TEST(diff_counts_ulps_in_the_coarser_format)
{
    write_image("half.dds", GR_FORMAT_R16F, 2, 1, (uint16_t[]){0x3c00, 1});
    write_image("near.dds", GR_FORMAT_R32F, 2, 1, (float[]){1 + 0x1p-10f, 0x1p-23f});
    CHECK_RUN(0, "goldrast diff half.dds near.dds --ulp 1");
    CHECK_RUN(1, "goldrast diff half.dds near.dds --ulp 0.9");
    write_image("a.dds", GR_FORMAT_D24S8, 2, 1, (uint32_t[]){0xfffffe05, 0x80000005});
    write_image("b.dds", GR_FORMAT_D24S8, 2, 1, (uint32_t[]){0xfffffd05, 0x80000105});
    CHECK_RUN(1, "goldrast diff a.dds b.dds");
    CHECK_RUN(0, "goldrast diff a.dds b.dds --ulp 1");
}

TEST(diff_compares_values_across_formats_and_sees_alpha)
{
    write_image("a.png", GR_FORMAT_RGBA8, 2, 1, (uint8_t[]){1, 2, 3, 4, 50, 60, 70, 255});
    write_image("b.dds", GR_FORMAT_BGRA8, 2, 1, (uint8_t[]){3, 2, 1, 4, 70, 60, 50, 255});
    write_image("c.dds", GR_FORMAT_BGRA8, 2, 1, (uint8_t[]){3, 2, 1, 4, 70, 60, 50, 254});
    write_image("d.dds", GR_FORMAT_BGRA8, 1, 2, (uint8_t[]){3, 2, 1, 4, 70, 60, 50, 255});
    CHECK_RUN(0, "goldrast diff a.png b.dds");
    CHECK_CONTAINS(CHECK_RUN(1, "goldrast diff a.png c.dds").out,
                   "1 of 2 texels differ (50%), from (1, 0) to (1, 0)");
    CHECK_RUN(0, "goldrast diff a.png c.dds --ulp 1");
    CHECK_CONTAINS(CHECK_RUN(1, "goldrast diff a.png d.dds").out, "sizes differ");
    CHECK_RUN(2, "goldrast diff a.png absent.png");
    write_image("grey.pfm", GR_FORMAT_R32F, 1, 1, (float[]){3});
    write_image("red.dds", GR_FORMAT_R32F, 1, 1, (float[]){3});
    CHECK_RUN(0, "goldrast diff grey.pfm red.dds");
}

TEST(diff_sees_a_change_in_any_level_of_a_file)
{
    write_image("top.dds", GR_FORMAT_R8, 2, 2, (uint8_t[]){1, 2, 3, 4});
    CHECK_RUN(0, "for last in a b; do { head -c 28 top.dds; printf '\\2'; tail -c +30 top.dds; printf $last; "
                 "} > $last.dds; done");
    CHECK_CONTAINS(CHECK_RUN(1, "goldrast diff a.dds b.dds").out, "layer 0 level 1: 1 of 1 texels differ");
    CHECK_RUN(0, "goldrast diff a.dds top.dds");
}

TEST(diff_writes_the_difference_but_never_over_an_input)
{
    CHECK_EQ(diff_floats(1, 3.5f, "-o d.dds"), 1);
    CHECK_CONTAINS(CHECK_RUN(0, "goldrast info d.dds --json").out, "\"mean\": [2.5, 0, 0, 0]");
    CHECK_EQ(diff_floats(1, 3.5f, "-o d.png"), 1);
    CHECK_CONTAINS(CHECK_RUN(0, "goldrast info d.png --json").out, "\"mean\": [1, 1, 0, 1]");
    CHECK_EQ(diff_floats(1, 3.5f, "-o ./b.dds"), 2);
}

TEST(info_averages_the_finite_values_and_reads_raw_dumps)
{
    test_write("dump.bin", (float[]){1, NAN, 99, 2, -INFINITY, 99}, 24);
    const char *out =
        CHECK_RUN(0, "goldrast info dump.bin --json --raw-format R32F --raw-size 2x2 --row-pitch 12").out;
    CHECK_CONTAINS(out, "\"width\": 2,\n  \"height\": 2,\n  \"format\": \"r32f\"");
    CHECK_CONTAINS(out, "\"mean\": [1.5, 0, 0, 1]");
    CHECK_CONTAINS(out, "\"nonfinite\": 2\n}\n");
    CHECK_CONTAINS(CHECK_RUN(2, "goldrast info dump.bin --raw-format r32f --raw-size 2x2").err, "24 bytes");
    CHECK_CONTAINS(CHECK_RUN(2, "goldrast info dump.bin --raw-format r32f").err, "--raw-size");
    CHECK_CONTAINS(CHECK_RUN(2, "goldrast info a.png --row-pitch 4").err, "do not apply");
}

TEST(info_measures_a_mesh)
{
    CHECK_RUN(0, "printf 'v 0 0 1\\nv 2 0 1\\nv 2 3 1\\nv 0 3 1\\nf 1 2 3 4\\n' > QUAD.OBJ");
    CHECK_CONTAINS(CHECK_RUN(0, "goldrast info QUAD.OBJ --json").out,
                   "\"triangles\": 2,\n  \"min\": [0, 0, 1],\n  \"max\": [2, 3, 1],\n  \"area\": 6\n");
}

TEST(a_preview_fits_floats_to_their_range_and_marks_nans)
{
    gr_error err;
    gr_image picture;
    char legend[GR_LEGEND_BYTES];
    CHECK_OK(gr_preview(&picture, legend, &(gr_image){GR_FORMAT_R32F, 3, 1, (float[]){-4, 12, NAN}}, &err),
             err);
    CHECK(memcmp(picture.texels, (uint8_t[]){0, 0, 0, 255, 255, 255, 255, 255, 255, 0, 255, 255}, 12) == 0);
    CHECK_CONTAINS(legend, "-4 (black) to 12");
    gr_image_free(&picture);
}
