#include "golden/check/cause.h"
#include "scenes/math.h"
#include "tests/check/fixture.h"

enum { WIDTH = 192, HEIGHT = 108 };

static const float code = 1.0F / 255;

static fixture deferred(const char *target, gr_profile profile)
{
    return fixture_make(&gr_technique_deferred, WIDTH, HEIGHT, target, profile);
}

static float *channel_at(const fixture *f, int index)
{
    return (float *)f->capture.texels + index;
}

TEST(the_reference_passes_with_its_whole_margin)
{
    fixture f = deferred("final", GR_PROFILE_D3D11);
    gr_verdict verdict = fixture_compare(&f);
    CHECK(verdict.passed);
    CHECK_EQ(verdict.different, 0);
    CHECK_NEAR(verdict.margin, 1, 0);
    f.capture.height--;
    CHECK(fixture_compare(&f).wrong_size && !fixture_compare(&f).passed);
    fixture_free(&f);
}

TEST(a_pass_tells_its_closest_texel)
{
    fixture f = deferred("radiance", GR_PROFILE_D3D11);
    for (int i = 0; i < 4; i++) {
        int x = 77 + i, y = 60 + i / 2;
        fixture_restore(&f);
        float *green = &fixture_texel(&f, x, y)[1];
        *green += 0.75F * (gr_allowed(f.range, (size_t)y * WIDTH + (size_t)x, 1).high - *green);
        gr_verdict verdict = fixture_compare(&f);
        gr_finding closest = verdict.findings[GR_TEST_TEXEL];
        CHECK(verdict.passed && verdict.different == 1 && closest.x == x && closest.y == y &&
              closest.channel == 1);
        CHECK_NEAR(verdict.margin, 0.25, 0.001);
    }
    fixture_free(&f);
}

TEST(a_denormal_is_not_an_exact_zero)
{
    fixture f = deferred("view-depth", GR_PROFILE_EXACT);
    CHECK(fixture_texel(&f, 0, 0)[0] == 0);
    fixture_texel(&f, 0, 0)[0] = 0x1p-140F;
    CHECK(!fixture_compare(&f).passed);
    fixture_free(&f);
}

TEST(one_nan_or_infinity_fails)
{
    fixture f = deferred("radiance", GR_PROFILE_VULKAN);
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        fixture_restore(&f);
        fixture_texel(&f, 50 + i, 60)[i] = bad[i];
        gr_verdict verdict = fixture_compare(&f);
        CHECK(!verdict.passed);
        CHECK_EQ(verdict.nonfinite, 1);
        CHECK_EQ(verdict.findings[GR_TEST_TEXEL].x, 50 + i);
        CHECK_EQ(verdict.findings[GR_TEST_TEXEL].channel, i);
    }
    fixture_free(&f);
}

TEST(one_code_of_alpha_in_one_texel_fails)
{
    for (gr_profile profile = GR_PROFILE_D3D11; profile <= GR_PROFILE_EXACT; profile++) {
        fixture f = deferred("final", profile);
        fixture_texel(&f, 100, 70)[3] -= code;
        gr_verdict verdict = fixture_compare(&f);
        CHECK(!verdict.passed);
        CHECK_EQ(verdict.findings[GR_TEST_TEXEL].channel, 3);
        fixture_free(&f);
    }
}

/* Every texel takes the top of its own range, so only the means can tell. */
TEST(a_steady_bias_fails_inside_the_ranges)
{
    fixture f = deferred("final", GR_PROFILE_D3D11);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        *channel_at(&f, 4 * i + 1) = gr_allowed(f.range, (size_t)i, 1).high;
    gr_verdict verdict = fixture_compare(&f);
    CHECK(!verdict.passed);
    CHECK_EQ(verdict.findings[GR_TEST_TEXEL].failures, 0);
    CHECK(verdict.findings[GR_TEST_BIAS].failures > 0);
    fixture_free(&f);
}

TEST(two_percent_of_linear_gain_fails_either_way)
{
    for (gr_profile profile = GR_PROFILE_D3D11; profile <= GR_PROFILE_VULKAN; profile++) {
        fixture f = deferred("final", profile);
        for (int way = -1; way <= 1; way += 2) {
            fixture_restore(&f);
            for (int i = 0; i < 4 * WIDTH * HEIGHT; i += 1 + (i % 4 == 2)) {
                double linear = gr_srgb_to_linear((double)*channel_at(&f, i)) * (1 + 0.02 * way);
                *channel_at(&f, i) = (float)(rint(255 * gr_linear_to_srgb(fmin(linear, 1))) / 255);
            }
            CHECK(!fixture_compare(&f).passed);
        }
        fixture_free(&f);
    }
}

/* Returns the greatest change, in codes. */
static float flatten(const fixture *f, int left, int top)
{
    float greatest = 0;
    for (int c = 0; c < 3; c++) {
        float sum = 0;
        for (int i = 0; i < 144; i++)
            sum += fixture_texel(f, left + i % 12, top + i / 12)[c];
        for (int i = 0; i < 144; i++) {
            float *value = &fixture_texel(f, left + i % 12, top + i / 12)[c],
                  mean = rintf(sum / 144 / code) * code;
            greatest = fmaxf(greatest, fabsf(*value - mean) / code);
            *value = mean;
        }
    }
    return greatest;
}

TEST(any_patch_flattened_to_its_mean_fails)
{
    fixture f = deferred("final", GR_PROFILE_D3D11);
    uint64_t random = 1;
    int tried = 0;
    for (int i = 0; i < 150; i++) {
        int x = (int)(test_random(&random) % (WIDTH - 12)), y = (int)(test_random(&random) % (HEIGHT - 12));
        fixture_restore(&f);
        if (flatten(&f, x, y) < 2.5F)
            continue; /* it was as good as flat */
        tried++;
        CHECK_THAT(!fixture_compare(&f).passed, "the patch at (%d, %d) passed", x, y);
    }
    CHECK(tried > 100);
    fixture_free(&f);
}

TEST(failures_are_grouped_into_regions_with_the_largest_first)
{
    fixture f = deferred("final", GR_PROFILE_EXACT);
    for (int i = 0; i < 30 * 4; i++)
        fixture_texel(&f, 100 + i % 30, 50 + i / 30)[3] = 0.5F;
    fixture_texel(&f, 3, 4)[3] = 0;
    gr_verdict verdict = fixture_compare(&f);
    CHECK_EQ(verdict.findings[GR_TEST_TEXEL].failures, 121);
    CHECK_EQ(verdict.findings[GR_TEST_TEXEL].x, 3);
    CHECK_EQ(verdict.region_count, 2);
    gr_region large = verdict.regions[0];
    CHECK(large.x == 100 && large.y == 50 && large.width == 30 && large.height == 4 && large.texels == 120);
    fixture_free(&f);
}

/* Gives a texel the red of the one to its right, where its own range forbids that. */
static int plant_strays(const fixture *f, int count)
{
    int planted = 0;
    for (int y = 0; y < HEIGHT; y += 3)
        for (int x = 0; x + 1 < WIDTH && planted < count; x += 3) {
            float next = fixture_texel(f, x + 1, y)[0];
            float beyond = next - gr_allowed(f->range, (size_t)y * WIDTH + (size_t)x, 0).high;
            if (beyond > code && beyond < 4 * code) {
                fixture_texel(f, x, y)[0] = next;
                planted++;
            }
        }
    return planted;
}

TEST(only_a_few_lone_texels_may_take_a_neighbours_value)
{
    fixture f = deferred("final", GR_PROFILE_D3D11);
    int limit = 1 + WIDTH * HEIGHT / 10000;
    CHECK_EQ(plant_strays(&f, limit), limit);
    CHECK(fixture_compare(&f).passed);
    CHECK_EQ(fixture_compare(&f).strays, limit);
    CHECK_EQ(plant_strays(&f, limit + 1), limit + 1);
    CHECK_EQ(fixture_compare(&f).findings[GR_TEST_TEXEL].failures, limit + 1);
    fixture_restore(&f);
    fixture_texel(&f, 5, 5)[1] += 20 * code;
    CHECK(!fixture_compare(&f).passed);
    fixture_free(&f);
}

static const char *cause_of(const fixture *f)
{
    const char *cause = gr_likely_cause(f->range->target, &f->range->reference, &f->capture);
    return cause ? cause : "none";
}

static void map_channels(fixture *f, int channels, double (*map)(double))
{
    fixture_restore(f);
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        *channel_at(f, i) = i % 4 < channels ? (float)map((double)*channel_at(f, i)) : *channel_at(f, i);
}

static double darker(double x)
{
    return 0.9 * x;
}

static double reversed(double z)
{
    return 1 - z;
}

static double upper_half(double z)
{
    return (z + 1) / 2;
}

TEST(mistakes_of_colour_and_depth_are_named)
{
    fixture f = deferred("final", GR_PROFILE_EXACT);
    map_channels(&f, 3, gr_srgb_to_linear);
    CHECK_CONTAINS(cause_of(&f), "sRGB encoding is missing");
    map_channels(&f, 3, gr_linear_to_srgb);
    CHECK_CONTAINS(cause_of(&f), "sRGB encoding is doubled");
    map_channels(&f, 3, darker);
    CHECK_CONTAINS(cause_of(&f), "none");
    fixture_free(&f);

    f = fixture_make(&gr_technique_sketch, WIDTH, HEIGHT, "depth", GR_PROFILE_EXACT);
    map_channels(&f, 1, reversed);
    CHECK_CONTAINS(cause_of(&f), "--depth reversed");
    map_channels(&f, 1, upper_half);
    CHECK_CONTAINS(cause_of(&f), "-1..1");
    fixture_free(&f);

    f = fixture_make(&gr_technique_sketch, WIDTH, HEIGHT, "normal-depth", GR_PROFILE_EXACT);
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        *channel_at(&f, i) *= i % 4 < 3 ? *channel_at(&f, i | 3) : 1;
    CHECK_CONTAINS(cause_of(&f), "premultiplied");
    fixture_free(&f);
}

TEST(mistakes_of_position_are_named)
{
    fixture f = deferred("final", GR_PROFILE_EXACT);
    size_t texel = 4 * sizeof(float);
    memmove(f.capture.texels, fixture_texel(&f, 0, 1), (HEIGHT - 1) * WIDTH * texel);
    CHECK_CONTAINS(cause_of(&f), "one-pixel shift");
    fixture_restore(&f);
    for (int y = HEIGHT - 12; y > 0; y--) /* rows that are 16 texels longer than they were taken for */
        memmove(fixture_texel(&f, 16 * y, y), fixture_texel(&f, 0, y), WIDTH * texel);
    CHECK_CONTAINS(cause_of(&f), "row pitch");
    fixture_free(&f);
}

/* Direct3D 9 samples at the corners of pixels, as if clip space had moved by half a pixel. */
TEST(a_half_pixel_shift_is_named)
{
    fixture f = fixture_make(&gr_technique_forward_fixed_function, WIDTH, HEIGHT, "final", GR_PROFILE_EXACT);
    gr_error err;
    gr_image shifted;
    gr_run_nudge(f.rendered->run, &(gr_freedoms){.position_pixels = 0.5F}, 0);
    CHECK_OK(gr_run_frame(f.rendered->run, &err), err);
    CHECK_OK(gr_run_read(f.rendered->run, &shifted, f.range->target->view, 0, &err), err);
    gr_decode_texels(f.capture.texels, shifted.format, shifted.texels, (size_t)WIDTH * HEIGHT);
    gr_image_free(&shifted);
    CHECK_CONTAINS(cause_of(&f), "half-pixel shift");
    fixture_free(&f);
}
