/* From fragments to targets: discard, depth, stencil, samples, and views of textures. */
#include "tests/pipeline/canvas.h"

static const float ones[4] = {1, 1, 1, 1};
static const gr_depth_state nearest_wins = {GR_COMPARE_LESS, true};

static gr_state with_stencil(gr_stencil_state face, gr_depth_state depth)
{
    gr_state state = ADDITIVE;
    state.stencil_front = state.stencil_back = face;
    state.depth = depth;
    return state;
}

TEST(a_discarded_fragment_changes_no_target)
{
    gr_canvas c = gr_canvas_create(70, 9, 1, GR_FORMAT_R32F, GR_FORMAT_D32F_S8);
    gr_stencil_state count = {GR_COMPARE_ALWAYS, .depth_fail = GR_STENCIL_INCR_WRAP,
                              .pass = GR_STENCIL_INCR_WRAP};
    gr_canvas_fill(&c, &gr_shader_probe_discard, with_stencil(count, nearest_wins), 0.5F, (float[4]){33});
    gr_canvas_fill(&c, &gr_shader_probe_discard, with_stencil(count, nearest_wins), 0.75F, (float[4]){51});
    canvas_texel *color = gr_canvas_colors(&c), *depth = gr_canvas_read(&c, (gr_view){c.depth}, 0);
    FOR_PIXELS(c)
    {
        CHECK_NEAR(color[i][0], x < 33 ? 0 : 33, 0);
        CHECK_NEAR(depth[i][0], x < 33 ? 1 : 0.5, 0);
        CHECK_NEAR(depth[i][1], (x >= 33) + (x >= 51), 0);
    }
    gr_canvas_destroy(&c);
}

TEST(the_depth_test_uses_the_shaders_depth)
{
    for (gr_format format = GR_FORMAT_D16; format <= GR_FORMAT_D32F_S8; format++) {
        gr_canvas c = gr_canvas_create(64, 5, 1, GR_FORMAT_R32F, format);
        c.pass->desc.depth.depth = 0.5F;
        gr_canvas_fill(&c, &gr_shader_probe_depth, (gr_state){.depth = nearest_wins}, 0.9F,
                       (float[4]){1.0F / 64});
        canvas_texel *color = gr_canvas_colors(&c), *depth = gr_canvas_read(&c, (gr_view){c.depth}, 0);
        FOR_PIXELS(c)
        {
            CHECK_NEAR(color[i][0] * 64, x < 32, 0);
            CHECK_NEAR(depth[i][0], fmin((x + 0.5) / 64, 0.5), 1.0 / 65535);
        }
        gr_canvas_destroy(&c);
    }
}

static bool holds(gr_compare compare, int incoming, int stored)
{
    return (compare - GR_COMPARE_NEVER) >> (incoming < stored ? 0 : incoming == stored ? 1 : 2) & 1;
}

TEST(each_depth_comparison_holds_in_each_format)
{
    for (unsigned n = 0; n < 32; n++) {
        gr_compare compare = GR_COMPARE_NEVER + n % 8;
        gr_canvas c = gr_canvas_create(9, 9, 1, GR_FORMAT_R32F, GR_FORMAT_D16 + n / 8);
        c.pass->desc.depth.depth = 0.5F;
        int expected = 0;
        for (int z = 1; z <= 3; z++) {
            gr_canvas_fill(&c, &gr_shader_probe_flat,
                           with_stencil((gr_stencil_state){0}, (gr_depth_state){compare}), (float)z / 4,
                           (float[4]){(float)(1 << z)});
            expected += holds(compare, z, 2) << z;
        }
        CHECK_NEAR(gr_canvas_colors(&c)[40][0], expected, 0);
        gr_canvas_destroy(&c);
    }
}

static int after_op(gr_stencil_op op, int value, int reference)
{
    int results[] = {value,  0,         reference, value + (value < 255), value - (value > 0),
                     ~value, value + 1, value - 1};
    return results[op] & 255;
}

TEST(stencil_follows_its_masks_and_ops)
{
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        gr_canvas c =
            gr_canvas_create(5, 5, 1, GR_FORMAT_R32F, round % 2 ? GR_FORMAT_D24S8 : GR_FORMAT_D32F_S8);
        uint32_t a = test_random(&seed), b = test_random(&seed);
        uint8_t value = (uint8_t)(round % 5 ? a >> 24 : round % 3 ? 0 : 255);
        gr_stencil_state s = {
            GR_COMPARE_NEVER + a % 8,    a >> 3 & 7, a >> 6 & 7, a >> 9 & 7, (uint8_t)b, (uint8_t)(b >> 8),
            (uint8_t)(b >> 16 & b >> 24)};
        bool nearer = a >> 12 & 1, passes = holds(s.compare, s.reference & ~s.ignore, value & ~s.ignore);
        c.pass->desc.depth = (gr_depth_target){{c.depth}, true, true, 0.5F, value};
        gr_canvas_fill(&c, &gr_shader_probe_flat, with_stencil(s, nearest_wins), nearer ? 0.25F : 0.75F,
                       ones);
        int changed = after_op(!passes ? s.fail : nearer ? s.pass : s.depth_fail, value, s.reference);
        const float *depth = gr_canvas_read(&c, (gr_view){c.depth}, 0)[12];
        CHECK_EQ(depth[1], (changed & ~s.keep) | (value & s.keep));
        CHECK_NEAR(depth[0], passes && nearer ? 0.25 : 0.5, 1e-7);
        CHECK_NEAR(gr_canvas_colors(&c)[12][0], passes && nearer, 0);
        gr_canvas_destroy(&c);
    }
}

TEST(depth_and_stencil_clear_separately)
{
    for (int n = 0; n < 4; n++) {
        gr_canvas c = gr_canvas_create(70, 70, 1, GR_FORMAT_R8, n / 2 ? GR_FORMAT_D24S8 : GR_FORMAT_D32F_S8);
        c.pass->desc.depth = (gr_depth_target){{c.depth}, true, true, 1, 7};
        gr_add_pass(c.frame, &(gr_pass_desc){.depth = {{c.depth}, n % 2, !(n % 2), 0, 200}});
        canvas_texel *depth = gr_canvas_read(&c, (gr_view){c.depth}, 0);
        FOR_PIXELS(c)
        CHECK(depth[i][0] == (n % 2 ? 0.0F : 1.0F) && depth[i][1] == (n % 2 ? 7.0F : 200.0F));
        gr_canvas_destroy(&c);
    }
}

/* A plane whose depth is x / 64 crosses one at 32.5 / 64 in the middle of column 32. */
TEST(each_sample_has_its_own_depth)
{
    static const int sample_x[3][8] = {
        {12, 4}, {6, 14, 2, 10}, {9, 7, 13, 5, 3, 1, 11, 15}}; /* Direct3D's, in 1/16 pixel */
    for (int pattern = 0; pattern < 3; pattern++) {
        gr_canvas c = gr_canvas_create(64, 4, 2 << pattern, GR_FORMAT_R32F, GR_FORMAT_D32F);
        gr_texture *resolved =
            gr_add_texture(c.frame, &(gr_texture){NULL, GR_TEXTURE_2D, GR_FORMAT_R32F, 64, 4});
        c.pass->desc.color[0].resolve.texture = resolved;
        const canvas_vertex slope[3] = {{{-1, -1, 0, 1}}, {{1, -1, 1, 1}}, {{-1, 7, 0, 1}}};
        gr_canvas_draw(&c, &gr_shader_probe_flat, (gr_state){.depth = nearest_wins}, slope, 3);
        gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){.depth = nearest_wins}, 32.5F / 64, ones);
        int seen = 0, expected = 0;
        for (int s = 0; s < c.color->samples; s++) {
            float depth = gr_canvas_read(&c, (gr_view){c.depth}, s)[10][0];
            seen |= 1 << (int)rintf((depth * 64 - 10) * 16);
            expected |= 1 << sample_x[pattern][s];
        }
        CHECK_EQ(seen, expected);
        canvas_texel *mean = gr_canvas_read(&c, (gr_view){resolved}, 0);
        FOR_PIXELS(c)
        CHECK_NEAR(mean[i][0], x < 32 ? 0 : x == 32 ? 0.5 : 1, 0);
        gr_canvas_destroy(&c);
    }
}

TEST(eight_targets_have_their_own_formats_masks_and_blends)
{
    static const gr_format formats[] = {GR_FORMAT_RGBA32F,    GR_FORMAT_RGBA16F, GR_FORMAT_RG32F,
                                        GR_FORMAT_R11G11B10F, GR_FORMAT_R16F,    GR_FORMAT_RG16F,
                                        GR_FORMAT_R32F,       GR_FORMAT_RGBA16F};
    static const float value[4] = {1, 2, 3, 4}, clear = 6;
    gr_canvas c = gr_canvas_create(67, 5, 1, GR_FORMAT_R8, GR_FORMAT_NONE);
    gr_state state = {0};
    for (unsigned t = 0; t < 8; t++) {
        gr_texture *texture = gr_add_texture(c.frame, &(gr_texture){NULL, GR_TEXTURE_2D, formats[t], 67, 5});
        c.pass->desc.color[t] = (gr_color_target){{texture}, true, {clear, clear, clear, clear}};
        gr_blend_equation equation = {t % 5, GR_FACTOR_ONE, GR_FACTOR_ONE};
        state.color[t] = (gr_color_state){t < 7, equation, equation, (uint8_t)(t * 6 % 16)};
    }
    gr_canvas_fill(&c, &gr_shader_probe_targets, state, 0, value);
    for (int t = 0; t < 8; t++) {
        canvas_texel *stored = gr_canvas_read(&c, c.pass->desc.color[t].view, 0);
        for (int k = 0; k < gr_format_describe(formats[t])->channels; k++) {
            float s = value[k] + (float)t,
                  blends[] = {s + clear, s - clear, clear - s, fminf(s, clear), fmaxf(s, clear)};
            FOR_PIXELS(c)
            CHECK_NEAR(stored[i][k], state.color[t].keep >> k & 1 ? clear : t < 7 ? blends[t % 5] : s, 0);
        }
    }
    gr_canvas_destroy(&c);
}

TEST(a_target_without_an_output_is_left_alone)
{
    gr_canvas c = gr_canvas_create(8, 8, 1, GR_FORMAT_R32F, GR_FORMAT_NONE);
    gr_texture *second = gr_add_texture(c.frame, &(gr_texture){NULL, GR_TEXTURE_2D, GR_FORMAT_R32F, 8, 8});
    c.pass->desc.color[2] = (gr_color_target){{second}, true, {5}};
    gr_canvas_fill(&c, &gr_shader_probe_targets, ADDITIVE, 0, ones);
    gr_canvas_fill(&c, &gr_shader_probe_flat, ADDITIVE, 0, ones);
    CHECK(gr_canvas_colors(&c)[0][0] == 2 && gr_canvas_read(&c, (gr_view){second}, 0)[0][0] == 3);
    gr_canvas_destroy(&c);
}

/* Level 1, layer 2 of each kind of texture is drawn to; the other images keep their data. */
TEST(any_face_slice_or_level_can_be_drawn_to_and_then_sampled)
{
    static const char *const names[] = {"image", "volume", "cube"};
    static float data[8 * 8 * 8 * 2];
    for (int i = 0; i < 8 * 8 * 8 * 2; i++)
        data[i] = -1;
    gr_canvas c = gr_canvas_create(4, 4, 1, GR_FORMAT_RGBA32F, GR_FORMAT_NONE);
    gr_view views[3];
    for (gr_texture_kind kind = GR_TEXTURE_2D; kind <= GR_TEXTURE_CUBE; kind++) {
        gr_texture desc = {names[kind], kind,        GR_FORMAT_R32F, 8, 8, kind == GR_TEXTURE_3D ? 8 : 1,
                           2,           .data = data};
        views[kind] = kind ? (gr_view){gr_add_texture(c.frame, &desc), 1, 2}
                           : (gr_view){gr_add_texture(c.frame, &desc)};
        c.pass = gr_add_pass(c.frame, &(gr_pass_desc){.color = {{views[kind]}}});
        gr_canvas_fill(&c, &gr_shader_probe_flat, ADDITIVE, 0, (float[4]){(float)(10 + kind)});
    }
    c.pass = gr_add_pass(c.frame, &(gr_pass_desc){.color = {{{c.color}}}});
    gr_draw *draw =
        gr_canvas_fill(&c, &gr_shader_probe_textures, (gr_state){0}, 0, (float[]){0.1F, 0.9F, 0.6F, 1});
    for (int kind = 0; kind < 3; kind++)
        gr_set_texture(draw, names[kind], views[kind].texture, (gr_sampler){.mip = GR_MIP_NEAREST});
    for (int kind = 0; kind < 3; kind++) {
        CHECK_NEAR(gr_canvas_colors(&c)[5][kind], 9 + kind, 0);
        for (gr_view v = {views[kind].texture}; v.level < 2; v.level++)
            for (v.layer = 0; v.layer < gr_level_layers(v.texture, v.level); v.layer++)
                CHECK_NEAR(gr_canvas_read(&c, v, 0)[15][0],
                           v.level == views[kind].level && v.layer == views[kind].layer ? 9 + kind : -1, 0);
    }
    gr_canvas_destroy(&c);
}

TEST(a_pass_continues_from_a_written_image)
{
    static float before[70 * 3];
    gr_error err;
    gr_canvas c = gr_canvas_create(70, 3, 1, GR_FORMAT_R32F, GR_FORMAT_NONE);
    c.pass = gr_add_pass(c.frame, &(gr_pass_desc){.color = {{{c.color}}}});
    gr_canvas_fill(&c, &gr_shader_probe_flat, ADDITIVE, 0, ones);
    FOR_PIXELS(c)
    before[i] = (float)i;
    gr_canvas_run(&c, NULL);
    CHECK(!gr_run_write(c.run, (gr_view){c.color}, 0, &(gr_image){GR_FORMAT_R32F, 70, 2, before}, &err));
    CHECK_OK(gr_run_write(c.run, (gr_view){c.color}, 0, &(gr_image){GR_FORMAT_R32F, 70, 3, before}, &err),
             err);
    CHECK_OK(gr_run_passes(c.run, 1, 1, &err), err);
    canvas_texel *after = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    CHECK_NEAR(after[i][0], i + 1, 0);
    gr_canvas_destroy(&c);
}

TEST(running_a_frame_again_starts_from_its_initial_contents)
{
    gr_error err;
    gr_canvas c = gr_canvas_create(70, 3, 1, GR_FORMAT_R32F, GR_FORMAT_NONE);
    c.pass->desc.color[0].clear = false;
    gr_canvas_fill(&c, &gr_shader_probe_flat, ADDITIVE, 0, ones);
    gr_canvas_run(&c, NULL);
    CHECK_OK(gr_run_frame(c.run, &err), err);
    CHECK_NEAR(gr_canvas_colors(&c)[209][0], 1, 0);
    gr_canvas_destroy(&c);
}
