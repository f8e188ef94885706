/* Each test breaks one thing in a valid frame, and expects the error's code and its key words. */
#include "tests/support/test.h"

static const gr_shader shader = {
    .name = "lit",
    .uniforms = (const gr_uniform_info[]){{"gain", 0, 4}, {"tint", 4, 12}},
    .fields =
        (const gr_uniform_field[]){{"gain", GR_SCALAR_FLOAT, 1, 1, 0}, {"tint", GR_SCALAR_FLOAT, 3, 1, 4}},
    .textures = (const gr_texture_info[]){{"albedo", GR_TEXTURE_2D, false}, {"shadows", GR_TEXTURE_2D, true}},
    .attributes = (const gr_attribute_info[]){{"position", 3}, {"offset", 2}},
    .uniform_count = 2,
    .field_count = 2,
    .texture_count = 2,
    .attribute_count = 2,
    .uniform_bytes = 16,
    .output_count = 1};

typedef struct fixture {
    gr_frame *frame;
    gr_texture *color, *depth, *albedo, *shadows, *multi;
    gr_buffer *vertices, *instances, *indices;
    gr_pass *pass;
    gr_pass_desc *targets;
    gr_draw *draw;
    gr_state *state;
} fixture;

static gr_texture *add_square(gr_frame *frame, const char *label, gr_format format, int size, int levels)
{
    return gr_add_texture(frame, &(gr_texture){label, GR_TEXTURE_2D, format, size, size, .levels = levels});
}

static fixture valid_frame(void)
{
    static const float floats[12];
    static const uint32_t indices[40] = {0, 1, 2, 2, 1, 3, [21] = 4};
    fixture f = {.frame = gr_frame_create(NULL)};
    f.color = add_square(f.frame, "color", GR_FORMAT_RGBA8, 8, 1);
    f.depth = add_square(f.frame, "depth", GR_FORMAT_D16, 8, 1);
    f.albedo = add_square(f.frame, "albedo", GR_FORMAT_RGBA8, 16, 5);
    f.shadows = add_square(f.frame, "shadows", GR_FORMAT_D32F, 8, 1);
    f.multi =
        gr_add_texture(f.frame, &(gr_texture){"multi", GR_TEXTURE_2D, GR_FORMAT_RGBA8, 8, 8, .samples = 4});
    f.vertices = gr_add_buffer(f.frame, &(gr_buffer){"mesh", floats, 4, 12, {{"position", 3, 0}}});
    f.instances = gr_add_buffer(f.frame, &(gr_buffer){"copies", floats, 5, 8, {{"offset", 2, 0}}});
    f.indices = gr_add_buffer(f.frame, &(gr_buffer){"corners", indices, 40, 4});
    f.pass = gr_add_pass(f.frame, &(gr_pass_desc){"main", .color = {{{f.color}}}, .depth = {{f.depth}}});
    f.draw = gr_add_draw(f.pass, &(gr_draw_desc){"teapot", &shader, .vertices = f.vertices,
                                                 .instances = f.instances, .indices = f.indices, .count = 6});
    gr_set_float(f.draw, "gain", 2);
    gr_set_uniform(f.draw, "tint", floats, 12);
    gr_set_texture(f.draw, "albedo", f.albedo, (gr_sampler){0});
    gr_set_texture(f.draw, "shadows", f.shadows, (gr_sampler){.compare = GR_COMPARE_LESS});
    f.targets = &f.pass->desc;
    f.state = &f.draw->desc.state;
    return f;
}

static void expect(int line, gr_frame *frame, gr_error_code code, const char *words)
{
    gr_error err = {0};
    bool valid = gr_frame_validate(frame, &err);
    gr_frame_destroy(frame);
    if (valid != (code == GR_OK) || err.code != code || !strstr(err.message, words))
        test_fail(__FILE__, line, "wanted error %d with \"%s\", got %d: %s", code, words, err.code,
                  err.message);
}

#define AFTER(edit, code, words) \
    do { \
        fixture f = valid_frame(); \
        (void)(edit); \
        expect(__LINE__, f.frame, code, words); \
    } while (0)

TEST(bad_textures_are_refused)
{
    static const uint8_t one_byte = 0; /* copying any of these textures would overrun it */
    AFTER(0, GR_OK, "");
    AFTER(f.color->format = GR_FORMAT_COUNT, GR_ERROR_TEXTURE, "texture \"color\": format");
    AFTER(f.color->kind = (gr_texture_kind)7, GR_ERROR_TEXTURE, "kind is 7");
    AFTER(f.color->width = -1, GR_ERROR_TEXTURE, "-1x8");
    AFTER(f.color->depth = 2, GR_ERROR_TEXTURE, "depth is 2");
    AFTER(f.albedo->levels = 6, GR_ERROR_TEXTURE, "1 to 5");
    AFTER(f.multi->samples = 3, GR_ERROR_TEXTURE, "samples is 3");
    AFTER(f.multi->levels = 2, GR_ERROR_TEXTURE, "one level");
    AFTER((f.albedo->kind = GR_TEXTURE_CUBE, f.albedo->width = 17), GR_ERROR_TEXTURE, "square");
    AFTER(f.albedo->label = "color", GR_ERROR_NAME, "two textures");
    AFTER(gr_add_texture(f.frame,
                         &(gr_texture){"wide", GR_TEXTURE_2D, GR_FORMAT_R8, 16385, 1, .data = &one_byte}),
          GR_ERROR_LIMIT, "16384");
    AFTER(gr_add_texture(f.frame,
                         &(gr_texture){"deep", GR_TEXTURE_3D, GR_FORMAT_R8, 1, 1, 2049, .data = &one_byte}),
          GR_ERROR_LIMIT, "2048");
    AFTER(gr_add_texture(f.frame, &(gr_texture){"dot", GR_TEXTURE_2D, GR_FORMAT_R8, 1, 1, .data = &one_byte})
              ->width = 2,
          GR_ERROR_TEXTURE, "recorded with 1");
}

TEST(bad_buffers_are_refused)
{
    AFTER(f.vertices->stride = 6, GR_ERROR_BUFFER, "buffer \"mesh\": stride is 6");
    AFTER(f.vertices->attributes[0].offset = 4, GR_ERROR_BUFFER, "within the stride");
    AFTER(f.vertices->attributes[0].offset = SIZE_MAX - 3, GR_ERROR_BUFFER, "within the stride");
    AFTER(f.vertices->attributes[0].components = 5, GR_ERROR_BUFFER, "5 components");
    AFTER(f.vertices->attributes[1] = f.vertices->attributes[0], GR_ERROR_NAME, "position");
    AFTER(f.vertices->count = SIZE_MAX / 4, GR_ERROR_LIMIT, "8 GiB");
    AFTER(f.vertices->count = 5, GR_ERROR_BUFFER, "recorded with 48");
    AFTER(f.vertices->data = NULL, GR_ERROR_BUFFER, "no data");
    AFTER(f.draw->desc.instances = NULL, GR_ERROR_BUFFER, "attribute \"offset\"");
    AFTER((f.draw->desc.indices = f.instances, f.draw->desc.count = 3), GR_ERROR_BUFFER, "stride of 4");
    gr_buffer stranger = {0};
    AFTER(f.draw->desc.vertices = &stranger, GR_ERROR_BUFFER, "not in this frame");
}

TEST(targets_must_fit_together)
{
    AFTER(*f.targets = (gr_pass_desc){"main"}, GR_ERROR_TARGET, "pass \"main\": it has no targets");
    AFTER(f.color->height = 9, GR_ERROR_TARGET, "8x9");
    AFTER(f.targets->color[3].view.texture = f.color, GR_ERROR_TARGET, "twice");
    AFTER(f.targets->color[1].view.texture = f.multi, GR_ERROR_TARGET, "4 samples");
    AFTER(f.targets->color[0].view.level = 1, GR_ERROR_TARGET, "color[0]: level is 1");
    AFTER(f.targets->color[0].view.layer = -1, GR_ERROR_TARGET, "layer is -1");
    AFTER(f.targets->color[2].clear = true, GR_ERROR_TARGET, "color[2]");
    AFTER(f.color->format = GR_FORMAT_D16, GR_ERROR_TARGET, "color format");
    AFTER(f.targets->depth.clear_stencil = true, GR_ERROR_TARGET, "d24s8");
    AFTER((f.targets->depth.clear_depth = true, f.targets->depth.depth = NAN), GR_ERROR_TARGET, "0 to 1");
    AFTER(f.targets->color[0].resolve.texture = f.multi, GR_ERROR_TARGET, "several to one");
    AFTER((*f.targets = (gr_pass_desc){"main", {{{f.multi}, .resolve = {f.color}}}}), GR_OK, "");
    AFTER((*f.targets = (gr_pass_desc){"main", {{{f.multi}, .resolve = {f.color}}}},
           f.color->format = GR_FORMAT_BGRA8),
          GR_ERROR_TARGET, "one format");
    AFTER(gr_add_pass(f.frame, f.targets), GR_ERROR_NAME, "two passes");
}

TEST(bad_state_is_refused)
{
    AFTER(f.state->primitive = (gr_primitive)3, GR_ERROR_STATE,
          "pass \"main\", draw 0 \"teapot\": primitive is 3");
    AFTER(f.state->color[7].alpha.dst = (gr_factor)-1, GR_ERROR_STATE, "color[7]: alpha: dst is -1");
    AFTER(f.state->color[0].keep = 16, GR_ERROR_STATE, "keep");
    AFTER(f.state->depth.write = true, GR_ERROR_STATE, "GR_COMPARE_ALWAYS");
    AFTER((f.state->depth.compare = GR_COMPARE_LESS, f.targets->depth.view.texture = NULL), GR_ERROR_STATE,
          "no depth target");
    AFTER(f.state->stencil_back.compare = GR_COMPARE_ALWAYS, GR_ERROR_STATE, "stencil_back");
    AFTER(f.state->bias.slope = INFINITY, GR_ERROR_STATE, "bias.slope");
    AFTER((f.state->depth_range = (gr_depth_range){true, 0, 1.5F}), GR_ERROR_STATE, "depth_range");
    AFTER((f.state->viewport = (gr_rect){true, -100, -100, 500, 500}), GR_OK, "");
    AFTER((f.state->viewport = (gr_rect){true, 0, 0, 0, 8}), GR_ERROR_STATE, "viewport is 0x8");
    AFTER((f.state->viewport = (gr_rect){true, 1, 0, 32768, 8}), GR_ERROR_LIMIT, "32768");
    AFTER((f.state->scissor = (gr_rect){true, INT32_MAX, 0, INT32_MAX, 8}), GR_ERROR_LIMIT, "scissor");
    AFTER(f.draw->bindings[0].sampler.border[2] = 0.5F, GR_ERROR_STATE, "sampler \"albedo\": border[2]");
}

TEST(bindings_must_fit_the_shader)
{
    AFTER(gr_set_float(f.draw, "gian", 1), GR_ERROR_NAME, "no uniform \"gian\"; it has gain, tint");
    AFTER(gr_set_texture(f.draw, "normals", f.albedo, (gr_sampler){0}), GR_ERROR_NAME, "albedo, shadows");
    AFTER(gr_set_float(f.draw, "tint", 1), GR_ERROR_BINDING, "12 bytes");
    AFTER(gr_set_int(f.draw, "gain", 1), GR_ERROR_BINDING, "gr_set_float");
    AFTER(f.draw->uniform_is_set[1] = false, GR_ERROR_BINDING, "\"tint\"");
    AFTER(f.draw->bindings[0].texture = NULL, GR_ERROR_BINDING, "not set");
    AFTER(f.draw->bindings[0].texture = f.multi, GR_ERROR_BINDING, "resolve");
    AFTER(f.albedo->kind = GR_TEXTURE_CUBE, GR_ERROR_BINDING, "cube");
    AFTER(f.draw->bindings[1].texture = f.albedo, GR_ERROR_BINDING, "depth format");
    AFTER(f.draw->bindings[1].sampler.compare = GR_COMPARE_OFF, GR_ERROR_BINDING,
          "set the sampler's compare");
    AFTER(f.draw->bindings[0].sampler.compare = GR_COMPARE_LESS, GR_ERROR_BINDING, "no shadow sampler");
}

TEST(a_target_is_not_read_while_it_is_written)
{
    AFTER(f.draw->bindings[0].texture = f.color, GR_ERROR_FEEDBACK, "\"color\"");
    AFTER(f.draw->bindings[1].texture = f.depth, GR_ERROR_FEEDBACK, "\"depth\"");
    AFTER((f.targets->color[0].view = (gr_view){f.albedo, 1}), GR_OK, "");
    AFTER(
        (f.targets->color[0].view = (gr_view){f.albedo, 1}, f.draw->bindings[0].sampler.mip = GR_MIP_NEAREST),
        GR_ERROR_FEEDBACK, "GR_MIP_NONE");
}

TEST(draws_stay_within_their_buffers)
{
    AFTER(f.draw->desc.count = 21, GR_OK, "");
    AFTER(f.draw->desc.count = 24, GR_ERROR_INDEX, "element 21 of indices \"corners\" is 4");
    AFTER(f.draw->desc.count = 39, GR_ERROR_INDEX, "element 21");
    AFTER(f.draw->desc.count = 4, GR_ERROR_INDEX, "multiple of 3");
    AFTER(f.draw->desc.first = UINT32_MAX - 2, GR_ERROR_INDEX, "only 40");
    AFTER(f.draw->desc.indices = NULL, GR_ERROR_INDEX, "only 4");
    AFTER(f.draw->desc.instance_count = 6, GR_ERROR_INDEX, "only 5");
    static const gr_shader bare = {.name = "bare"};
    AFTER(gr_add_draw(f.pass, &(gr_draw_desc){.shader = &bare, .count = 3 << 16, .instance_count = 1 << 16}),
          GR_ERROR_LIMIT, "split");
    AFTER(gr_add_draw(f.pass, &(gr_draw_desc){.shader = &bare, .first = INT32_MAX, .count = 3}),
          GR_ERROR_LIMIT, "sum");
}

TEST(recording_keeps_the_first_failure_and_accepts_null)
{
    AFTER((gr_set_float(gr_add_draw(f.pass, &(gr_draw_desc){0}), "gain", 1), gr_set_float(f.draw, "x", 1)),
          GR_ERROR_BINDING, "no shader");
    AFTER(gr_frame_alloc(f.frame, SIZE_MAX / 2, 4), GR_ERROR_MEMORY, "no memory");
    CHECK(!gr_add_draw(gr_add_pass(NULL, &(gr_pass_desc){0}), &(gr_draw_desc){.shader = &shader}));
    expect(__LINE__, NULL, GR_ERROR_ARGUMENT, "no frame");
}

TEST(recording_keeps_order_and_copies_labels)
{
    fixture f = valid_frame();
    char label[] = "first";
    for (uint32_t i = 1; i < 10000; i++)
        gr_add_draw(f.pass, &(gr_draw_desc){label, &shader, .first = i});
    label[0] = 'w';
    CHECK_EQ(f.pass->draw_count, 10000);
    for (int i = 1; i < 10000; i++)
        CHECK(f.pass->draws[i]->desc.first == (uint32_t)i &&
              strcmp(f.pass->draws[i]->desc.label, "first") == 0);
    CHECK_EQ(f.draw->desc.instance_count, 5);
    gr_frame_destroy(f.frame);
}

TEST(texture_data_is_level_by_level)
{
    gr_texture cube = {"cube", GR_TEXTURE_CUBE, GR_FORMAT_RG8, 4, 4, 1, 3};
    CHECK_EQ(gr_texture_bytes(&cube), 2 * 6 * (16 + 4 + 1));
    CHECK_EQ(gr_view_offset((gr_view){&cube, 1, 2}), 2 * (6 * 16 + 2 * 4));
    gr_texture volume = {"volume", GR_TEXTURE_3D, GR_FORMAT_R8, 5, 2, 4, 3};
    CHECK_EQ(gr_texture_bytes(&volume), 5 * 2 * 4 + 2 * 1 * 2 + 1);
}
