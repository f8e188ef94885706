/* The backend gives each piece of state the meaning that the rasterizer gives it. Vertices lie on whole
 * pixels and no edge meets a sample, so a driver is free only in its rounding. */
#include "tests/gl/checks/checks.h"

GR_SHADER(gl_probe);

enum { SIZE = 32, SHOW_TINT = 0, SHOW_POSITION = 1, SHOW_TEXTURE = 2 };

typedef struct probe {
    gr_state state;
    int shown;
    gr_sampler sampler;
    int samples;
    bool to_cube; /* draw to a lower level of a cube's face */
} probe;

/* A counter-clockwise triangle, and a clockwise one behind it that crosses the far plane if it may. */
static const gr_buffer *add_triangles(gr_frame *frame, float far_depth)
{
    const float vertices[6][8] = {{-0.75f, -0.5f, 0.25f, 1, 0.8f, 0.4f, 0.2f, 0.6f},
                                  {0.75f, -0.5f, 0.25f, 1, 0, 1, 0, 1},
                                  {-0.75f, 0.25f, 0.25f, 1, 0, 0, 1, 1},
                                  {-0.5f, -0.75f, far_depth, 1, 0.2f, 0.6f, 1, 0.4f},
                                  {-0.5f, 0.75f, far_depth, 1, 1, 0, 0, 1},
                                  {0.25f, 0.75f, far_depth, 1, 1, 1, 0, 1}};
    return gr_add_buffer(
        frame,
        &(gr_buffer){
            "triangles", vertices, 6, sizeof *vertices, {{"position", 4}, {"tint", 4, 4 * sizeof(float)}}});
}

static gr_frame *record(const probe *p, const gr_shader *shader)
{
    static const uint32_t texels[4] = {0xff2040f0, 0x80f02040, 0x4040f020, 0xc0808080};
    static const float shuffle[9] = {0, 1, 0, 0, 0, 1, 1, 0, 0};
    gr_frame *frame = gr_frame_create(NULL);
    CHECK(frame);
    gr_texture color = {"color", GR_TEXTURE_2D, GR_FORMAT_BGRA8, SIZE, SIZE, .samples = p->samples};
    gr_texture depth = {"depth", GR_TEXTURE_2D, GR_FORMAT_D24S8, SIZE, SIZE, .samples = p->samples};
    gr_texture cube = {"color", GR_TEXTURE_CUBE, GR_FORMAT_RGBA8_SRGB, 2 * SIZE, 2 * SIZE, .levels = 2};
    gr_pass_desc pass = {"probe", .color = {{.clear = true, .clear_color = {0.2f, 0.8f, 0.4f, 0.8f}}}};
    pass.color[0].view =
        (gr_view){gr_add_texture(frame, p->to_cube ? &cube : &color), p->to_cube, 3 * p->to_cube};
    pass.depth = (gr_depth_target){{gr_add_texture(frame, &depth)}, true, true, 0.5f, 0x5a};
    color.label = "resolved";
    color.samples = 1;
    if (p->samples > 1)
        pass.color[0].resolve.texture = gr_add_texture(frame, &color);

    gr_draw_desc desc = {"probe", shader, p->state,
                         add_triangles(frame, p->state.depth.clamp ? 1.5f : 0.75f)};
    desc.count = 6;
    gr_draw *draw = gr_add_draw(gr_add_pass(frame, &pass), &desc);
    gr_set_int(draw, "shown", p->shown);
    gr_set_float(draw, "gain", 0.75f);
    GR_SET(draw, "shuffle", shuffle);
    gr_texture source = {"source", GR_TEXTURE_2D, GR_FORMAT_RGBA8, 2, 2, .data = texels};
    gr_set_texture(draw, "source", gr_add_texture(frame, &source), p->sampler);
    return frame;
}

/* Colours may be two codes apart. Depths may differ in their last bits, and stencil not at all. */
static void compare_view(gr_run *ours, gr_gl_run *theirs, gr_view view, const char *what, int variant)
{
    gr_error err;
    float tolerance = gr_format_describe(view.texture->format)->depth ? 1e-6f : 2.5f / 255;
    for (int sample = 0; sample < view.texture->samples; sample++) {
        gr_image images[2];
        float rgba[2][4 * SIZE * SIZE];
        CHECK_OK(gr_run_read(ours, &images[0], view, sample, &err), err);
        CHECK_OK(gr_gl_run_read(theirs, &images[1], view, sample, &err), err);
        for (int i = 0; i < 2; i++) {
            gr_decode_texels(rgba[i], images[i].format, images[i].texels, (size_t)SIZE * SIZE);
            gr_image_free(&images[i]);
        }
        for (int i = 0; i < 4 * SIZE * SIZE; i++)
            CHECK_THAT(fabsf(rgba[0][i] - rgba[1][i]) <= tolerance,
                       "%s %d: %s (%d, %d) sample %d channel %d is %g, but %g on OpenGL", what, variant,
                       view.texture->label, i / 4 % SIZE, i / 4 / SIZE, sample, i % 4, (double)rgba[0][i],
                       (double)rgba[1][i]);
    }
}

static void compare(gr_gl *gl, probe p, const char *what, int variant)
{
    gr_error err;
    gr_frame *frame = record(&p, &gr_shader_gl_probe);
    gr_run *ours = gr_run_create(test_context(), frame, &err);
    CHECK_OK(ours && gr_run_frame(ours, &err), err);
    gr_gl_run *theirs = gr_gl_run_create(gl, frame, &err);
    CHECK_OK(theirs, err);
    gr_gl_run_passes(theirs, 0, 1);
    const gr_pass_desc *pass = &frame->passes[0]->desc;
    compare_view(ours, theirs, pass->color[0].view, what, variant);
    compare_view(ours, theirs, pass->depth.view, what, variant);
    if (p.samples > 1)
        compare_view(ours, theirs, pass->color[0].resolve, what, variant);
    gr_gl_run_destroy(theirs);
    gr_run_destroy(ours);
    gr_frame_destroy(frame);
}

TEST(opengl_has_our_origin_winding_and_depth_range)
{
    const gr_depth_state write = {GR_COMPARE_ALWAYS, .write = true};
    const probe probes[] = {
        {.shown = SHOW_TINT},
        {.shown = SHOW_POSITION},
        {.to_cube = true},
        {{.cull = GR_CULL_BACK}},
        {{.cull = GR_CULL_FRONT, .front_clockwise = true}, SHOW_POSITION},
        {{.viewport = {true, 12, 2, 16, 16}}, SHOW_POSITION},
        {{.scissor = {true, 3, 9, 11, 12}}},
        {{.depth = write, .depth_range = {true, 0.75f, 0.125f}}, SHOW_POSITION},
        {{.depth = {GR_COMPARE_ALWAYS, .write = true, .clamp = true}}},
        {{.depth = write, .bias = {.constant = 1e6f, .clamp = 0.03125f}}},
        {{.color = {{.keep = GR_RED | GR_ALPHA}}}},
    };
    for (gr_math math = GR_MATH_NATIVE; math <= GR_MATH_EXACT; math++) {
        gr_gl *gl = test_gl(math);
        for (size_t i = 0; i < sizeof probes / sizeof *probes; i++)
            compare(gl, probes[i], "probe", (int)i);
        gr_gl_close(gl);
    }
}

TEST(opengl_has_our_depth_and_stencil_tests)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    for (gr_compare c = GR_COMPARE_NEVER; c <= GR_COMPARE_ALWAYS; c++) {
        gr_stencil_op op = (gr_stencil_op)(c - GR_COMPARE_NEVER);
        gr_stencil_state tested = {c, GR_STENCIL_INVERT, op, GR_STENCIL_REPLACE, 0xda, 0x80, 0x02};
        gr_stencil_state passing = {GR_COMPARE_ALWAYS, .depth_fail = op, .pass = op, .reference = 7};
        compare(gl, (probe){{.depth = {c, true}, .stencil_front = tested, .stencil_back = passing}},
                "compare", (int)c);
    }
    gr_stencil_state off = {GR_COMPARE_OFF, .pass = GR_STENCIL_ZERO}, on = {GR_COMPARE_LESS, GR_STENCIL_ZERO};
    compare(gl, (probe){{.stencil_front = off, .stencil_back = on}}, "one face", 0);
    gr_gl_close(gl);
}

TEST(opengl_has_our_blend_factors_and_operations)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    for (gr_factor f = GR_FACTOR_ZERO; f <= GR_FACTOR_SRC_ALPHA_SATURATE; f++) {
        gr_color_state blend = {true,
                                {GR_BLEND_ADD, f, GR_FACTOR_CONSTANT_ALPHA},
                                {(gr_blend_op)(f % (GR_BLEND_MAX + 1)), GR_FACTOR_ONE, GR_FACTOR_SRC_ALPHA}};
        compare(gl, (probe){{.color = {blend}, .blend_constant = {0.6f, 0.8f, 0.4f, 0.2f}}}, "factor",
                (int)f);
    }
    gr_gl_close(gl);
}

TEST(opengl_has_our_wrap_modes)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    for (gr_wrap w = GR_WRAP_CLAMP; w <= GR_WRAP_MIRROR_ONCE; w++) {
        gr_sampler sampler = {(gr_filter)(w % 2), GR_MIP_NONE, {w, GR_WRAP_MIRROR_ONCE - w}, {1, 1, 1, 1}};
        compare(gl, (probe){.shown = SHOW_TEXTURE, .sampler = sampler}, "wrap", (int)w);
    }
    gr_gl_close(gl);
}

TEST(opengl_reads_back_each_sample_and_their_resolve)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    gr_stencil_state count = {GR_COMPARE_ALWAYS, .pass = GR_STENCIL_INCR_WRAP};
    gr_state state = {.depth = {GR_COMPARE_LESS, true}, .stencil_front = count};
    compare(gl, (probe){state, .samples = 4}, "samples", 4);
    gr_gl_close(gl);
}

static bool draw_edited(gr_gl *gl, gr_shader *copy, const char *fragment, uint32_t *texel, gr_error *err)
{
    copy->glsl[GR_MATH_NATIVE][GR_STAGE_FRAGMENT] = fragment;
    gr_frame *frame = record(&(probe){0}, copy);
    gr_gl_run *run = gr_gl_run_create(gl, frame, err);
    if (run) {
        gr_image image;
        gr_gl_run_passes(run, 0, 1);
        CHECK_OK(gr_gl_run_read(run, &image, frame->passes[0]->desc.color[0].view, 0, err), *err);
        *texel = ((const uint32_t *)image.texels)[20 * SIZE + 10];
        gr_image_free(&image);
    }
    gr_gl_run_destroy(run);
    gr_frame_destroy(frame);
    return run != NULL;
}

#define FILL(value) "#version 450\nout vec4 color;\nvoid main() { color = " value "; }"

TEST(opengl_compiles_the_text_that_a_shader_has_now)
{
    gr_gl *gl = test_gl(GR_MATH_NATIVE);
    gr_shader copy = gr_shader_gl_probe;
    uint32_t bgra = 0;
    gr_error err;
    CHECK_OK(draw_edited(gl, &copy, FILL("vec4(1, 0, 0, 1)"), &bgra, &err), err);
    CHECK_EQ(bgra, 0xffff0000);
    CHECK_OK(draw_edited(gl, &copy, FILL("vec4(0, 0, 1, 0)"), &bgra, &err), err);
    CHECK_EQ(bgra, 0x000000ff);
    CHECK(!draw_edited(gl, &copy, FILL("undeclared"), &bgra, &err));
    CHECK_EQ(err.code, GR_ERROR_SHADER);
    CHECK_CONTAINS(err.message, "gl_probe");
    gr_gl_close(gl);
}
