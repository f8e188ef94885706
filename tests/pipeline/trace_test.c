/* What gr_trace_pass says about scenes whose answers follow from their geometry and state. */
#include "tests/pipeline/canvas.h"

static const float grey[4] = {0.5F, 0.5F, 0.5F, 0.5F};
static const gr_state nearer_wins = {.depth = {GR_COMPARE_LESS, true}};

static gr_pass_trace *trace(gr_canvas *canvas, gr_trace_desc desc)
{
    gr_error err;
    gr_run *run = gr_run_create(test_context(), canvas->frame, &err);
    gr_pass_trace *traced = run ? gr_trace_pass(run, 0, &desc, &err) : NULL;
    CHECK_OK(traced, err);
    gr_run_destroy(run);
    return traced;
}

static const gr_fragment_trace *fragment(const gr_pass_trace *traced, int number)
{
    const gr_fragment_trace *f = traced->fragments;
    while (f && f->number != number)
        f = f->next;
    CHECK_THAT(f, "there is no fragment %d", number);
    return f;
}

static void finish(gr_canvas *canvas, gr_pass_trace *traced)
{
    gr_pass_trace_destroy(traced);
    gr_canvas_destroy(canvas);
}

static double depth_of(const gr_canvas *canvas, gr_texel texel, int channel)
{
    float values[4];
    gr_decode_texels(values, canvas->depth->format, &texel, 1);
    return (double)values[channel];
}

TEST(each_fate_is_named_in_order)
{
    gr_canvas c = gr_canvas_create(100, 70, 1, GR_FORMAT_RGBA8, GR_FORMAT_D32F_S8);
    gr_state stencilled = nearer_wins;
    stencilled.stencil_front =
        (gr_stencil_state){GR_COMPARE_EQUAL, .fail = GR_STENCIL_INCR_WRAP, .reference = 7};
    gr_canvas_fill(&c, &gr_shader_probe_value, nearer_wins, 1.5F, grey);
    gr_canvas_fill(&c, &gr_shader_probe_value, (gr_state){.cull = GR_CULL_FRONT}, 0.5F, grey);
    gr_canvas_fill(&c, &gr_shader_probe_value, (gr_state){.scissor = {true, 0, 0, 81, 70}}, 0.5F, grey);
    gr_canvas_fill(&c, &gr_shader_probe_discard, nearer_wins, 0.5F, (float[4]){90});
    gr_canvas_fill(&c, &gr_shader_probe_value, stencilled, 0.5F, grey);
    gr_canvas_fill(&c, &gr_shader_probe_value, nearer_wins, 0.25F, grey);
    gr_canvas_fill(&c, &gr_shader_probe_value, nearer_wins, 0.75F, grey);
    const canvas_vertex beside[] = {gr_canvas_vertex(&c, 70, 60, 0, 1), gr_canvas_vertex(&c, 70, 70, 0, 1),
                                    gr_canvas_vertex(&c, 85, 60, 0, 1)};
    gr_canvas_draw(&c, &gr_shader_probe_value, nearer_wins, beside, 3);

    gr_pass_trace *t = trace(&c, (gr_trace_desc){81, 67});
    const gr_fate fates[] = {GR_FATE_CLIPPED,        GR_FATE_CULLED,  GR_FATE_SCISSORED,   GR_FATE_DISCARDED,
                             GR_FATE_FAILED_STENCIL, GR_FATE_WRITTEN, GR_FATE_FAILED_DEPTH};
    CHECK_EQ(t->fragment_count, 7);
    for (int i = 0; i < 7; i++) {
        CHECK_EQ(fragment(t, i + 1)->fate, fates[i]);
        CHECK_EQ(fragment(t, i + 1)->draw_index, i);
    }
    CHECK_NEAR(fragment(t, 1)->unbiased_depth, 1.5, 0);
    CHECK(fragment(t, 5)->depth_passed && !fragment(t, 5)->stencil_passed);
    CHECK_NEAR(depth_of(&c, fragment(t, 5)->depth_after, 1), 1, 0);
    CHECK_NEAR(depth_of(&c, fragment(t, 7)->incoming_depth, 0), 0.75, 0);
    CHECK_NEAR(depth_of(&c, fragment(t, 7)->depth_before, 0), 0.25, 0);
    CHECK(!fragment(t, 7)->shaded);
    gr_pass_trace_destroy(t);

    t = trace(&c, (gr_trace_desc){81, 67, .shade_hidden = true, .only_fragment = 7});
    CHECK(t->fragments->number == 7 && !t->fragments->next && t->fragments->shaded);
    CHECK_EQ(t->fragments->fate, GR_FATE_FAILED_DEPTH);
    CHECK_NEAR(t->fragments->writes[0].output[0], 0.5, 0);
    finish(&c, t);
}

TEST(a_cut_triangle_is_clipped_only_beyond_the_plane)
{
    gr_canvas c = gr_canvas_create(64, 64, 1, GR_FORMAT_RGBA8, GR_FORMAT_D24S8);
    const canvas_vertex ramp[] = {gr_canvas_vertex(&c, 0, 0, -0.5F, 0),
                                  gr_canvas_vertex(&c, 0, 128, -0.5F, 0),
                                  gr_canvas_vertex(&c, 128, 0, 1.5F, 1)};
    gr_canvas_draw(&c, &gr_shader_probe_value, nearer_wins, ramp, 3);
    for (int x = 1; x < 64; x += 6) {
        gr_pass_trace *t = trace(&c, (gr_trace_desc){x, 20});
        CHECK_EQ(t->fragment_count, 1);
        CHECK_EQ(t->fragments->fate, x < 32 ? GR_FATE_CLIPPED : GR_FATE_WRITTEN);
        CHECK_NEAR(t->fragments->unbiased_depth, (x + 0.5) / 64 - 0.5, 1e-4);
        CHECK_NEAR(t->fragments->vertices[2].clip[2], 1.5, 0);
        CHECK_NEAR(t->fragments->vertices[2].window[0], 128, 0);
        gr_pass_trace_destroy(t);
    }
    gr_canvas_destroy(&c);
}

TEST(depth_is_given_before_and_after_bias)
{
    gr_canvas c = gr_canvas_create(64, 64, 1, GR_FORMAT_RGBA8, GR_FORMAT_D16);
    gr_state biased = nearer_wins;
    biased.bias = (gr_depth_bias){.constant = 4, .slope = 3};
    const canvas_vertex ramp[] = {gr_canvas_vertex(&c, 0, 0, 0, 0), gr_canvas_vertex(&c, 0, 128, 0, 0),
                                  gr_canvas_vertex(&c, 128, 0, 0.5F, 1)};
    gr_canvas_draw(&c, &gr_shader_probe_value, biased, ramp, 3);
    gr_canvas_fill(&c, &gr_shader_probe_depth, nearer_wins, 0, (float[4]){1.0F / 64});
    gr_pass_trace *t = trace(&c, (gr_trace_desc){31, 8});
    CHECK_NEAR(t->fragments->unbiased_depth, 31.5 / 256, 1e-7);
    CHECK_NEAR(t->fragments->coord[2], 31.5 / 256 + 3.0 / 256 + 4 * 0x1p-15, 1e-7);
    CHECK_NEAR(t->fragments->varyings[0], 31.5 / 128, 1e-6);
    CHECK_EQ(fragment(t, 2)->fate, GR_FATE_FAILED_DEPTH);
    CHECK_NEAR(depth_of(&c, fragment(t, 2)->incoming_depth, 0), 31.5 / 64, 0x1p-16);
    finish(&c, t);
}

TEST(a_blend_gives_its_operands_and_what_rounding_cost)
{
    gr_canvas c = gr_canvas_create(4, 4, 1, GR_FORMAT_RGBA8, GR_FORMAT_NONE);
    gr_blend_equation over = {GR_BLEND_ADD, GR_FACTOR_SRC_ALPHA, GR_FACTOR_INV_SRC_ALPHA};
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){0}, 0, (float[]){0.25F, 2, 0, 1});
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){.color = {{true, over, over}}}, 0,
                   (float[]){0.6F, 0, 0, 0.2F});
    gr_pass_trace *t = trace(&c, (gr_trace_desc){1, 2});
    const gr_write_trace *plain = fragment(t, 1)->writes, *blended = fragment(t, 2)->writes;
    CHECK_NEAR(plain->rounding[0], 64.0 / 255 - 0.25, 1e-7);
    CHECK_NEAR(plain->rounding[1], -1, 0);
    CHECK_NEAR(blended->source[0], 153.0 / 255, 1e-7);
    CHECK_NEAR(blended->source_factor[0], 51.0 / 255, 1e-7);
    CHECK_NEAR(blended->destination[0], 64.0 / 255, 1e-7);
    CHECK_NEAR(blended->destination_factor[0], 204.0 / 255, 1e-7);
    CHECK_EQ(blended->after.words[0] & 255, 82);
    CHECK_NEAR(blended->rounding[0], (82 - 81.8) / 255, 1e-7);
    finish(&c, t);
}

/* Of the four standard samples, 0 and 2 are left of the pixel's centre. */
TEST(multisampled_fragments_give_the_samples_that_they_cover_and_write)
{
    gr_canvas c = gr_canvas_create(8, 8, 4, GR_FORMAT_RGBA16F, GR_FORMAT_D24S8);
    const canvas_vertex left[] = {gr_canvas_vertex(&c, 3.5, -20, 0, 1), gr_canvas_vertex(&c, -20, 4, 0, 1),
                                  gr_canvas_vertex(&c, 3.5, 20, 0, 1)};
    gr_canvas_draw(&c, &gr_shader_probe_flat, nearer_wins, left, 3);
    gr_canvas_fill(&c, &gr_shader_probe_flat, nearer_wins, 0.5F, grey);
    c.pass->desc.color[0].resolve.texture =
        gr_add_texture(c.frame, &(gr_texture){"resolved", GR_TEXTURE_2D, GR_FORMAT_RGBA16F, 8, 8});
    gr_pass_trace *t = trace(&c, (gr_trace_desc){3, 3, .sample = 2});
    CHECK(fragment(t, 1)->covered == 5 && fragment(t, 1)->written == 5);
    CHECK(fragment(t, 2)->covered == 15 && fragment(t, 2)->written == 10);
    CHECK_EQ(fragment(t, 2)->fate, GR_FATE_FAILED_DEPTH);
    CHECK_EQ(t->resolved[0].words[0] & 0xffff, 0x3a00); /* 0.75 */
    finish(&c, t);
}

TEST(instances_indices_and_points_are_told_apart)
{
    enum { POINTS = 5000 };
    static canvas_vertex points[POINTS];
    static uint32_t backwards[POINTS];
    gr_canvas c = gr_canvas_create(128, 128, 1, GR_FORMAT_RGBA32F, GR_FORMAT_NONE);
    for (int i = 0; i < POINTS; i++) {
        int row = i / 100;
        points[i] = gr_canvas_vertex(&c, i % 100 + 0.5, row + 0.5, 0, 0);
        backwards[i] = (uint32_t)(POINTS - 1 - i);
    }
    const float shifts[][2] = {{0, 0}, {0, -2.0F / 128}};
    gr_add_draw(c.pass,
                &(gr_draw_desc){NULL,
                                &gr_shader_probe_instances,
                                {GR_POINTS},
                                gr_canvas_buffer(&c, points, POINTS),
                                gr_add_buffer(c.frame, &(gr_buffer){NULL, shifts, 2, 8, {{"shift", 2}}}),
                                gr_add_buffer(c.frame, &(gr_buffer){NULL, backwards, POINTS, 4}),
                                0,
                                POINTS});
    gr_pass_trace *t = trace(&c, (gr_trace_desc){7, 3});
    CHECK_EQ(t->fragment_count, 2);
    for (int instance = 0; instance < 2; instance++) {
        const gr_fragment_trace *f = fragment(t, instance + 1);
        int vertex = 307 - 100 * instance;
        CHECK(f->vertex_count == 1 && (int)f->instance == instance);
        CHECK_EQ(f->primitive, POINTS - 1 - vertex);
        CHECK_EQ(f->vertices[0].id, vertex);
        CHECK_NEAR(f->writes[0].output[0], vertex, 0);
    }
    finish(&c, t);
}

/* Each texel holds its own index, so a tap's value proves its place. */
static gr_texture *numbered_texture(gr_frame *frame, gr_texture_kind kind)
{
    float texels[128];
    for (int i = 0; i < 128; i++)
        texels[i] = (float)i;
    return gr_add_texture(frame, &(gr_texture){NULL, kind, GR_FORMAT_R32F, 4, 4,
                                               kind == GR_TEXTURE_3D ? 4 : 1, .levels = 2, .data = texels});
}

static int check_lookup(const gr_lookup_trace *lookup)
{
    double sum = 0;
    for (const gr_tap *tap = lookup->taps; tap < lookup->taps + lookup->tap_count; tap++) {
        int index =
            (int)(gr_view_offset(tap->view) / sizeof(float)) + tap->y * (4 >> tap->view.level) + tap->x;
        CHECK_NEAR(tap->value[0], tap->outside ? 0 : index, 0);
        sum += (double)tap->value[0] * tap->weight / 256;
    }
    CHECK_NEAR(lookup->result[0], sum, 1e-4);
    return lookup->tap_count;
}

TEST(taps_name_the_texels_that_make_up_a_lookup)
{
    uint64_t seed = 11;
    int most_taps = 0;
    for (int i = 0; i < 120; i++) {
        gr_canvas c = gr_canvas_create(2, 2, 1, GR_FORMAT_RGBA32F, GR_FORMAT_NONE);
        float at[4];
        for (int k = 0; k < 4; k++)
            at[k] = (float)test_uniform(&seed, k < 3 ? -1.3 : 0, 1.3);
        gr_wrap wrap = (gr_wrap)(i % 5);
        gr_sampler sampler = {(gr_filter)(i % 2), (gr_mip_filter)(i % 3), {wrap, wrap, wrap}};
        gr_draw *draw = gr_canvas_fill(&c, &gr_shader_probe_textures, (gr_state){0}, 0, at);
        gr_set_texture(draw, "image", numbered_texture(c.frame, GR_TEXTURE_2D), sampler);
        gr_set_texture(draw, "volume", numbered_texture(c.frame, GR_TEXTURE_3D), sampler);
        gr_set_texture(draw, "cube", numbered_texture(c.frame, GR_TEXTURE_CUBE), sampler);
        gr_pass_trace *t = trace(&c, (gr_trace_desc){1, 1});
        int lookups = 0;
        for (const gr_step *step = t->fragments->steps; step; step = step->next) {
            int taps = step->lookup ? check_lookup(step->lookup) : 0;
            most_taps = taps > most_taps ? taps : most_taps;
            lookups += taps > 0;
        }
        CHECK_EQ(lookups, 3);
        finish(&c, t);
    }
    CHECK(most_taps > 8);
}

TEST(watching_keeps_the_visible_fragment_and_leaves_the_run_alone)
{
    gr_error err;
    gr_canvas c = gr_canvas_create(8, 2, 1, GR_FORMAT_RGBA32F, GR_FORMAT_D24S8);
    c.pass->desc.depth.clear_depth = false;
    gr_state farther_wins = {.depth = {GR_COMPARE_GREATER, true}};
    gr_canvas_fill(&c, &gr_shader_probe_flat, farther_wins, 0.5F, grey);
    gr_canvas_fill(&c, &gr_shader_probe_discard, farther_wins, 0.75F, (float[4]){4});
    gr_canvas_fill(&c, &gr_shader_probe_flat, farther_wins, 0.25F, (float[4]){9});
    gr_image values, counts;
    CHECK_OK(c.run = gr_run_create(test_context(), c.frame, &err), err);
    CHECK_OK(gr_watch_pass(c.run, 0, &(gr_watch_desc){"color"}, &values, &counts, &err), err);
    CHECK_OK(gr_run_passes(c.run, 0, 1, &err), err);
    canvas_texel *colors = gr_canvas_colors(&c), *watched = values.texels;
    FOR_PIXELS(c)
    {
        CHECK_NEAR(watched[i][0], x < 4 ? 0.5 : 4, 0);
        CHECK_NEAR(colors[i][0], watched[i][0], 0);
        CHECK_NEAR(((float *)counts.texels)[i], 4, 0);
    }
    gr_image_free(&values);
    gr_image_free(&counts);
    gr_canvas_destroy(&c);
}

TEST(a_scan_finds_a_bad_vertex_before_any_later_draw)
{
    gr_error err;
    gr_canvas c = gr_canvas_create(8, 8, 1, GR_FORMAT_RGBA32F, GR_FORMAT_NONE);
    const canvas_vertex broken[] = {{{-1, -1, 0, 1}}, {{3, -1, 0, 1}}, {{-1, NAN, 0, 1}}};
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){0}, 0, grey);
    gr_canvas_draw(&c, &gr_shader_probe_flat, (gr_state){0}, broken, 3);
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){0}, 0, (float[4]){INFINITY});
    gr_bad_number found;
    CHECK_OK(c.run = gr_run_create(test_context(), c.frame, &err), err);
    CHECK_OK(gr_scan_pass(c.run, 0, &found, &err), err);
    CHECK(found.kind == GR_FOUND_NAN && found.stage == GR_STAGE_VERTEX);
    CHECK(found.draw_index == 1 && found.vertex == 2 && found.component == 1);
    CHECK_CONTAINS(found.site.name, "gl_Position");
    gr_canvas_destroy(&c);
}
