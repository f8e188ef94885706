/* From buffers to pixels: indices, instances, faces, the viewport, lines and points. */
#include "tests/pipeline/canvas.h"

static const float ones[4] = {1, 1, 1, 1};
static const gr_state points = {GR_POINTS};

static gr_canvas float_canvas(int width, int height)
{
    return gr_canvas_create(width, height, 1, GR_FORMAT_RGBA32F, GR_FORMAT_D32F);
}

static bool contains(gr_rect r, int x, int y)
{
    return x >= r.x && x < r.x + r.width && y >= r.y && y < r.y + r.height;
}

TEST(each_instance_has_its_own_attributes_and_id)
{
    gr_canvas c = float_canvas(64, 32);
    canvas_vertex row[40];
    float shifts[25][3];
    for (int i = 0; i < 40; i++)
        row[i] = gr_canvas_vertex(&c, i + 0.5, 0.5, 0, 0);
    for (int i = 0; i < 25; i++)
        memcpy(shifts[i], (float[]){NAN, (float)i / 32, (float)-i / 16}, sizeof shifts[i]);
    gr_draw *draw = gr_canvas_draw(&c, &gr_shader_probe_instances, points, row, 40);
    draw->desc.instances = gr_add_buffer(c.frame, &(gr_buffer){NULL, shifts, 25, 12, {{"shift", 2, 4}}});
    draw->desc.first = 3, draw->desc.count = 35, draw->desc.instance_count = 21;
    canvas_texel *ids = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    {
        bool drawn = contains((gr_rect){true, 3, 0, 35, 21}, x - y, y);
        CHECK_THAT(ids[i][2] == drawn && (!drawn || (ids[i][0] == (float)(x - y) && ids[i][1] == (float)y)),
                   "at (%d, %d)", x, y);
    }
    gr_canvas_destroy(&c);
}

TEST(scattered_indices_reach_their_own_vertices)
{
    enum { PIXELS = 64 * 64, VERTICES = 100003 };
    static canvas_vertex vertices[VERTICES];
    static uint32_t indices[3 * PIXELS];
    gr_canvas c = float_canvas(64, 64);
    FOR_PIXELS(c)
    for (int k = 0; k < 3; k++) {
        indices[3 * i + k] = (uint32_t)(3 * i + k) * 31337 % VERTICES;
        vertices[indices[3 * i + k]] =
            gr_canvas_vertex(&c, x + 1.3 * (k == 1), y + 1.3 * (k == 2), 0, (float)(i + k));
    }
    gr_draw *draw = gr_canvas_draw(&c, &gr_shader_probe_flat, ADDITIVE, vertices, VERTICES);
    draw->desc.indices = gr_add_buffer(c.frame, &(gr_buffer){NULL, indices, 3 * PIXELS, 4});
    draw->desc.first = 3 * 5, draw->desc.count = 3 * (PIXELS - 7);
    canvas_texel *stored = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    CHECK_NEAR(stored[i][0], i >= 5 && i < PIXELS - 2 ? i : 0, 0);
    gr_canvas_destroy(&c);
}

TEST(missing_attribute_components_read_0_0_0_1)
{
    gr_canvas c = float_canvas(8, 8);
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){0}, 7, (float[]){5, 6, 7, 8});
    c.frame->buffers[0]->attributes[0].components = 2;
    c.frame->buffers[0]->attributes[1].components = 1;
    const float *texel = gr_canvas_colors(&c)[63];
    CHECK(texel[0] == 5 && texel[1] == 0 && texel[2] == 0 && texel[3] == 1);
    gr_canvas_destroy(&c);
}

TEST(winding_decides_facing_and_culling)
{
    static const double sizes[3] = {2, 30, 1e6};
    for (unsigned n = 0; n < 36; n++) {
        gr_state state = {.cull = n % 3, .front_clockwise = n / 3 % 2};
        bool clockwise = n / 6 % 2, front = clockwise == state.front_clockwise;
        gr_canvas c = float_canvas(32, 32);
        canvas_vertex corners[3] = {gr_canvas_vertex(&c, 0, 0, 0, 0)};
        corners[clockwise ? 1 : 2] = gr_canvas_vertex(&c, sizes[n / 12], 0, 0, 0);
        corners[clockwise ? 2 : 1] = gr_canvas_vertex(&c, 0, sizes[n / 12], 0, 0);
        gr_canvas_draw(&c, &gr_shader_probe_fragment, state, corners, 3);
        bool culled = state.cull == (front ? GR_CULL_FRONT : GR_CULL_BACK);
        CHECK_NEAR(gr_canvas_colors(&c)[0][3], culled ? 0 : front ? 1 : -1, 0);
        gr_canvas_destroy(&c);
    }
}

TEST(drawing_stays_within_viewport_and_scissor)
{
    static const gr_rect rects[] = {{true, 0, 0, 150, 100},   {true, 13, 7, 101, 63},
                                    {true, -40, 65, 400, 99}, {true, 63, 63, 2, 1},
                                    {true, 200, 0, 9, 9},     {true, -16384, -16384, 32768, 32768}};
    for (int n = 0; n < 36; n++) {
        gr_state state = {.viewport = rects[n % 6], .scissor = rects[n / 6]};
        gr_canvas c = float_canvas(150, 100);
        const canvas_vertex corners[3] = {
            {{-2, -2, 0, 1}, {-2, -2, 1}}, {{6, -2, 0, 1}, {6, -2, 1}}, {{-2, 6, 0, 1}, {-2, 6, 1}}};
        gr_canvas_draw(&c, &gr_shader_probe_value, state, corners, 3);
        canvas_texel *clip = gr_canvas_colors(&c);
        FOR_PIXELS(c)
        {
            gr_rect view = state.viewport;
            bool inside = contains(view, x, y) && contains(state.scissor, x, y);
            CHECK_NEAR(clip[i][2], inside, 1e-5);
            CHECK_NEAR(clip[i][0], inside ? 2 * (x + 0.5 - view.x) / view.width - 1 : 0, 1e-5);
            CHECK_NEAR(clip[i][1], inside ? 1 - 2 * (y + 0.5 - view.y) / view.height : 0, 1e-5);
        }
        gr_canvas_destroy(&c);
    }
}

TEST(an_empty_draw_or_scissor_draws_nothing)
{
    gr_canvas c = float_canvas(8, 8);
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){.scissor = {true, 4, 4, 0, 0}}, 0, ones);
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){0}, 0, ones)->desc.count = 0;
    gr_canvas_fill(&c, &gr_shader_probe_flat, (gr_state){0}, 0, ones)->desc.instance_count = 0;
    canvas_texel *stored = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    CHECK_NEAR(stored[i][0], 0, 0);
    gr_canvas_destroy(&c);
}

TEST(depth_range_maps_and_clamps_depth)
{
    static const struct {
        float min, max, z, expected;
    } cases[] = {{0.25F, 0.75F, 0.25F, 0.375F},
                 {1, 0, 0.25F, 0.75F},
                 {0.25F, 0.75F, 2, 0.75F},
                 {0.75F, 0.25F, -1, 0.75F}};
    for (int n = 0; n < 4; n++) {
        gr_canvas c = float_canvas(8, 8);
        gr_state state = {.depth_range = {true, cases[n].min, cases[n].max},
                          .depth = {GR_COMPARE_ALWAYS, true, n >= 2}};
        gr_canvas_fill(&c, &gr_shader_probe_fragment, state, cases[n].z, ones);
        CHECK_NEAR(gr_canvas_read(&c, (gr_view){c.depth}, 0)[9][0], cases[n].expected, 0);
        if (n < 2)
            CHECK_NEAR(gr_canvas_colors(&c)[9][2], cases[n].expected, 0);
        gr_canvas_destroy(&c);
    }
}

/* The line runs along row or column 5, from the center of pixel 2 at w = 1 to that of pixel 102 at w = 4. */
TEST(lines_interpolate_with_perspective_and_leave_out_their_last_pixel)
{
    for (int steep = 0; steep < 2; steep++) {
        gr_canvas c = float_canvas(128, 128);
        canvas_vertex ends[2];
        for (int k = 0; k < 2; k++) {
            double along = 2.5 + 100 * k;
            ends[k] = gr_canvas_vertex(&c, steep ? 5.5 : along, steep ? along : 5.5, 0.25F + 0.5F * (float)k,
                                       (float)(1 + k));
        }
        for (int k = 0; k < 4; k++)
            ends[1].position[k] *= 4;
        gr_canvas_draw(&c, &gr_shader_probe_value, (gr_state){GR_LINES, .depth = {GR_COMPARE_LESS, true}},
                       ends, 2);
        canvas_texel *stored = gr_canvas_colors(&c), *depth = gr_canvas_read(&c, (gr_view){c.depth}, 0);
        FOR_PIXELS(c)
        {
            double t = ((steep ? y : x) - 2) / 100.0;
            bool drawn = (steep ? x : y) == 5 && t >= 0 && t < 1;
            CHECK_NEAR(stored[i][0], drawn ? 1 + t / 4 / (1 - t + t / 4) : 0, 1e-5);
            CHECK_NEAR(depth[i][0], drawn ? 0.25 + t / 2 : 1, 1e-5);
        }
        gr_canvas_destroy(&c);
    }
}

TEST(a_point_has_its_vertex_values_and_is_never_culled)
{
    gr_canvas c = float_canvas(8, 8);
    canvas_vertex vertices[3] = {gr_canvas_vertex(&c, 1.2, 2.9, 0.5F, 7),
                                 gr_canvas_vertex(&c, 6.5, 6.5, 0.25F, 9),
                                 gr_canvas_vertex(&c, 4.5, 4.5, -0.5F, 3)};
    for (gr_cull cull = GR_CULL_BACK; cull <= GR_CULL_FRONT; cull++) {
        gr_state state = ADDITIVE;
        state.primitive = GR_POINTS, state.cull = cull,
        state.depth = (gr_depth_state){GR_COMPARE_ALWAYS, true};
        gr_canvas_draw(&c, &gr_shader_probe_value, state, vertices, 3);
    }
    canvas_texel *stored = gr_canvas_colors(&c), *depth = gr_canvas_read(&c, (gr_view){c.depth}, 0);
    FOR_PIXELS(c)
    {
        CHECK_NEAR(stored[i][1], i == 17 ? 14 : i == 54 ? 18 : 0, 1e-5);
        CHECK_NEAR(depth[i][0], i == 17 ? 0.5 : i == 54 ? 0.25 : 1, 0);
    }
    gr_canvas_destroy(&c);
}

TEST(the_vertex_stage_reads_textures)
{
    gr_canvas c = float_canvas(32, 32);
    float data[32][4];
    for (int i = 0; i < 32; i++) {
        canvas_vertex vertex = gr_canvas_vertex(&c, i + 0.5, i * 7 % 32 + 0.5, (float)(i + 1), 0);
        memcpy(data[i], vertex.position, sizeof data[i]);
    }
    gr_texture *texture =
        gr_add_texture(c.frame, &(gr_texture){NULL, GR_TEXTURE_2D, GR_FORMAT_RGBA32F, 32, 1, .data = data});
    gr_draw *draw =
        gr_add_draw(c.pass, &(gr_draw_desc){NULL, &gr_shader_probe_vertex_texture, points, .count = 32});
    gr_set_texture(draw, "points", texture, (gr_sampler){0});
    canvas_texel *stored = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    CHECK_NEAR(stored[i][2], y == x * 7 % 32 ? x + 1 : 0, 0);
    gr_canvas_destroy(&c);
}
