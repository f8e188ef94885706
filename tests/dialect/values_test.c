#include "tests/dialect/invoke.h"

GR_SHADER(dialect_values);
GR_SHADER(dialect_lookups);

/* The cases of dialect_values.shader, and its uniforms as plain C. */
enum { INDEXING, INVERSE, ROW_TIMES_MATRIX, PARAMETERS, HELPERS };

static struct {
    int32_t which;
    struct lamp {
        float color[3];
        int32_t lit;
        float gains[2], turn[4];
    } lamps[3];
    float transform[4][4];
} uniforms = {.lamps = {{{1, 2, 3}, 1, {4, 5}, {6, 7, 8, 9}},
                        {{11, 12, 13}, 0, {14, 15}, {16, 17, 18, 19}},
                        {{21, 22, 23}, 256, {24, 25}, {26, 27, 28, 29}}},
              .transform = {{2, 1, 0, 1}, {-1, 3, 1, 0}, {0.5F, 0, 4, 1}, {3, -2, 1, 5}}};

static invocation call = {&gr_shader_dialect_values, &uniforms};

/* On whole numbers in [low, high). */
static void run(int which, int low, int high)
{
    uint64_t seed = 5;
    for (int i = 0; i < FRAGMENTS; i++)
        for (int k = 0; k < 4; k++)
            call.given[i][k].f =
                i % 256 > 200 ? call.given[i - 1][k].f : (float)floor(test_uniform(&seed, low, high));
    uniforms.which = which;
    invoke(&call);
}

static int clamped(float index, int count)
{
    return (int)fminf(fmaxf(index, 0), (float)(count - 1));
}

TEST(computed_indices_reach_uniforms_and_constants_and_are_clamped)
{
    run(INDEXING, -2, 6);
    for (int n = 0; n < FRAGMENTS; n++) {
        int i = clamped(call.given[n][0].f, 3), j = clamped(call.given[n][1].f, 2);
        const struct lamp *lamp = &uniforms.lamps[i];
        CHECK_EQ(call.result[n][0].f, lamp->lit ? lamp->color[2] : -1);
        CHECK_EQ(call.result[n][1].f, lamp->gains[j]);
        CHECK_EQ(call.result[n][2].f, lamp->turn[2 * j + 1]);
        CHECK_EQ(call.result[n][3].f, 1 + 2 * i + j);
    }
}

TEST(matrices_are_column_major)
{
    run(INVERSE, -9, 9);
    for (int n = 0; n < FRAGMENTS; n++)
        for (int k = 0; k < 4; k++)
            CHECK_NEAR(call.result[n][k].f, call.given[n][k].f, 1e-5);
    run(ROW_TIMES_MATRIX, -9, 9);
    for (int column = 0; column < 4; column++) {
        float sum = 0;
        for (int row = 0; row < 4; row++)
            sum += call.given[0][row].f * uniforms.transform[column][row];
        CHECK_NEAR(call.result[0][column].f, sum, 0);
    }
}

TEST(parameters_copy_out_through_swizzles_and_overloads_go_by_type)
{
    run(PARAMETERS, 0, 99);
    for (int n = 0; n < FRAGMENTS; n++) {
        int number = (int)call.given[n][0].f;
        CHECK_EQ(call.result[n][0].f, 200 + number % 10);
        CHECK_EQ(call.result[n][1].f, number / 10);
        CHECK_EQ(call.result[n][2].f, 312);
        CHECK_EQ(call.result[n][3].f, 100 + number % 10);
    }
}

TEST(discarded_fragments_go_on_as_helpers)
{
    run(HELPERS, -8, 8);
    for (int n = 0; n < FRAGMENTS; n++) {
        CHECK_EQ(call.live[n], call.given[n][1].f >= 0);
        if (call.live[n])
            CHECK_EQ(call.result[n][0].f,
                     3 * (fmaxf(call.given[n | 1][0].f, 0) - fmaxf(call.given[n & ~1][0].f, 0)));
    }
}

TEST(reflection_lists_what_is_reached_in_both_layouts)
{
    const gr_shader *shader = &gr_shader_dialect_values;
    CHECK(shader->uniform_count == 3 && shader->texture_count == 0 && shader->discards && !shader->reads_xy);
    CHECK_EQ(shader->uniform_bytes, sizeof uniforms);
    /* In std140 a Lamp is 16 bytes, two padded gains and two padded columns, and the first starts at 16. */
    const gr_uniform_field *gain = &shader->fields[1 + 5 + 3];
    CHECK(strcmp(gain->name, "lamps[1].gains[1]") == 0);
    CHECK_EQ(gain->offset, (char *)&uniforms.lamps[1].gains[1] - (char *)&uniforms);
    CHECK_EQ(gain->std140_offset, 16 + 80 + 32);
    CHECK_EQ(shader->std140_bytes, 16 + 3 * 80 + 64);
}

TEST(native_glsl_is_the_authors_text_of_what_the_stage_reaches)
{
    const char *const *native = gr_shader_dialect_values.glsl[GR_MATH_NATIVE];
    CHECK_CONTAINS(native[GR_STAGE_FRAGMENT], "        // Discarded neighbours must still take the branch");
    CHECK_CONTAINS(native[GR_STAGE_FRAGMENT], "    units += whole - 10.0 * tens;\n");
    CHECK(!strstr(native[GR_STAGE_VERTEX], "split") && !strstr(native[GR_STAGE_FRAGMENT], "never_sampled"));
}

enum { SIDE = 37, TAPS = 5, DISCARDED = -1 };
static float numbers[SIDE][SIDE];

static int number_at(int x, int y)
{
    return x < 0 || y < 0 || x >= SIDE || y >= SIDE ? 0 : (int)numbers[y][x];
}

/* dialect_lookups.shader, for one pixel. */
static int expected_sum(int which, int x, int y)
{
    int own = number_at(x, y), sum = 0;
    if (which == 0)
        return number_at(x + 1, y - 2) + 100 * number_at(TAPS, 3);
    for (int i = 0; which == 1 && i < TAPS; i++)
        sum += i == 2 ? 0 : i * number_at((x + i) % SIDE, y);
    for (int link = own; which == 2 && link > 3 && sum < 500; x = link) {
        link = number_at(y, x);
        if (link == 7)
            return DISCARDED;
        sum += 1 + (link % 2 ? number_at(link, own) : 0);
    }
    return sum;
}

static void draw_lookups(gr_image *image, int which)
{
    gr_error err;
    gr_frame *frame = gr_frame_create(&err);
    CHECK_OK(frame, err);
    gr_texture square = {.format = GR_FORMAT_R32F, .width = SIDE, .height = SIDE};
    gr_view target = {gr_add_texture(frame, &square)};
    square.data = numbers;
    gr_pass *pass = gr_add_pass(frame, &(gr_pass_desc){.color = {{target, true, {DISCARDED}}}});
    gr_draw *draw = gr_add_draw(pass, &(gr_draw_desc){.shader = &gr_shader_dialect_lookups, .count = 3});
    gr_set_texture(draw, "numbers", gr_add_texture(frame, &square),
                   (gr_sampler){GR_FILTER_NEAREST, .wrap = {GR_WRAP_REPEAT, GR_WRAP_REPEAT}});
    gr_set_int(draw, "which", which);
    gr_set_int(draw, "taps", TAPS);
    gr_run *execution = gr_run_create(test_context(), frame, &err);
    CHECK_OK(execution && gr_run_frame(execution, &err) && gr_run_read(execution, image, target, 0, &err),
             err);
    gr_run_destroy(execution);
    gr_frame_destroy(frame);
}

TEST(lookups_serve_each_pixel_within_any_control_flow)
{
    uint64_t seed = 11;
    for (int i = 0; i < SIDE * SIDE; i++)
        numbers[i / SIDE][i % SIDE] = (float)(test_random(&seed) % SIDE);
    for (int which = 0; which < 3; which++) {
        gr_image image;
        draw_lookups(&image, which);
        for (int i = 0; i < SIDE * SIDE; i++)
            CHECK_EQ(((float *)image.texels)[i], expected_sum(which, i % SIDE, i / SIDE));
        gr_image_free(&image);
    }
}
