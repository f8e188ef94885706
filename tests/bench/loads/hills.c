/* The loads that draw the hills: a G-buffer, lights and stencil volumes on it, and a shadow map. */
#include "tests/bench/loads/loads.h"

GR_SHADER(load_gbuffer);
GR_SHADER(load_light);
GR_SHADER(load_volume);
GR_SHADER(load_shade);
GR_SHADER(load_depth);

enum { GBUFFER_TARGETS = 4, GBUFFER_TRIANGLES = 250000, LIGHTS = 16, VOLUMES = 72, SHADOW_MAP_SIZE = 2048 };

/* Each is named as the light's shader reads it. */
static const struct gbuffer_target {
    const char *name;
    gr_format format;
} layout[GBUFFER_TARGETS] = {{"albedo_target", GR_FORMAT_RGBA8},
                             {"normal_target", GR_FORMAT_RGBA16F},
                             {"material_target", GR_FORMAT_RGBA8},
                             {"depth_target", GR_FORMAT_R32F}};

/* Returns the pass's targets. */
static gr_pass_desc fill_gbuffer(const gr_recorder *rec, const char *label, double triangles)
{
    gr_pass_desc pass = {label, .depth = {{bench_target(rec, "depth", GR_FORMAT_D24S8)}, true, true, 1}};
    for (int i = 0; i < GBUFFER_TARGETS; i++)
        pass.color[i] = (gr_color_target){{bench_target(rec, layout[i].name, layout[i].format)}, true};
    gr_draw_desc hills = bench_hills(rec->frame, triangles);
    hills.shader = &gr_shader_load_gbuffer;
    gr_draw *draw = gr_add_draw(gr_add_pass(rec->frame, &pass), &hills);
    gr_mat4 view_projection = bench_view_projection(rec);
    gr_vec4 surface = {0.8f, 0.125f, 0, 1};
    GR_SET(draw, "view_projection", view_projection);
    GR_SET(draw, "surface", surface);
    gr_set_texture(draw, "albedo_map", bench_albedo(rec),
                   (gr_sampler){GR_FILTER_LINEAR, GR_MIP_LINEAR, {GR_WRAP_REPEAT, GR_WRAP_REPEAT}});
    return pass;
}

static bool record_gbuffer(gr_recorder *rec, gr_error *err)
{
    (void)err;
    gr_pass_desc gbuffer = fill_gbuffer(rec, BENCH_MEASURED_PASS, gr_number(rec->settings, "triangles"));
    bench_show(rec, gbuffer.color[0].view.texture, gr_scaling(2, 2, 2));
    return true;
}

static void add_light(const gr_recorder *rec, gr_pass *pass, const gr_pass_desc *gbuffer, uint32_t index)
{
    const gr_blend_equation add = {GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_ONE};
    const gr_camera *camera = &rec->scene->camera;
    double slope = gr_tan(gr_radians(camera->fov_y_degrees) / 2);
    gr_mat4 screen_to_ray =
        gr_to_mat4(gr_mul(gr_inverse(gr_camera_view(camera)), gr_scaling(slope * 16 / 9, slope, 1)));
    uint32_t row = index / 4;
    gr_vec3 from_eye =
        gr_to_vec3(gr_sub(gr_xyz(4.0 * (index % 4) - 6, 1.5, 2.4 * row - 4.4), camera->position));
    gr_vec3 color =
        gr_rgb(6 * gr_hash_unit(index + 1), 6 * gr_hash_unit(index + 21), 6 * gr_hash_unit(index + 41));

    gr_draw *draw = gr_add_draw(
        pass, &(gr_draw_desc){"light", &gr_shader_load_light, .state.color = {{true, add, add}}, .count = 3});
    GR_SET(draw, "screen_to_ray", screen_to_ray);
    GR_SET(draw, "light_from_eye", from_eye);
    GR_SET(draw, "light_color", color);
    for (int i = 0; i < GBUFFER_TARGETS; i++)
        gr_set_texture(draw, layout[i].name, gbuffer->color[i].view.texture, (gr_sampler){0});
}

static bool record_lights(gr_recorder *rec, gr_error *err)
{
    (void)err;
    gr_pass_desc gbuffer = fill_gbuffer(rec, "gbuffer", GBUFFER_TRIANGLES);
    gr_texture *light = bench_target(rec, "light", GR_FORMAT_RGBA16F);
    gr_pass *pass = gr_add_pass(rec->frame, &(gr_pass_desc){BENCH_MEASURED_PASS, .color = {{{light}, true}}});
    for (uint32_t i = 0; i < LIGHTS; i++)
        add_light(rec, pass, &gbuffer, i);
    bench_show(rec, light, gr_identity());
    return true;
}

static void add_volumes(const gr_recorder *rec, gr_pass *pass)
{
    /* Bits 0, 1 and 2 of an index choose the corner's x, y and z. */
    static const uint32_t box[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                     2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    gr_vec3 tiles[VOLUMES];
    for (uint32_t i = 0; i < VOLUMES; i++)
        tiles[i] = gr_to_vec3(gr_xyz(12 * gr_hash_unit(i + 1) - 7, 6 * gr_hash_unit(i + 101) - 2.5,
                                     0.7 + 0.8 * gr_hash_unit(i + 201)));
    gr_draw_desc desc = {
        .label = "volumes",
        .shader = &gr_shader_load_volume,
        .state = {.depth = {GR_COMPARE_LESS},
                  .stencil_front = {GR_COMPARE_ALWAYS, .depth_fail = GR_STENCIL_DECR_WRAP},
                  .stencil_back = {GR_COMPARE_ALWAYS, .depth_fail = GR_STENCIL_INCR_WRAP}},
        .count = 36,
    };
    desc.instances =
        gr_add_buffer(rec->frame, &(gr_buffer){"tiles", tiles, VOLUMES, sizeof *tiles, {{"tile", 3}}});
    desc.indices = gr_add_buffer(rec->frame, &(gr_buffer){"box", box, 36, sizeof *box});
    gr_mat4 view_projection = bench_view_projection(rec);
    GR_SET(gr_add_draw(pass, &desc), "view_projection", view_projection);
}

static bool record_stencil(gr_recorder *rec, gr_error *err)
{
    (void)err;
    gr_pass_desc gbuffer = fill_gbuffer(rec, "gbuffer", GBUFFER_TRIANGLES);
    gr_view albedo = gbuffer.color[0].view, depth = gbuffer.depth.view;
    add_volumes(rec, gr_add_pass(rec->frame, &(gr_pass_desc){BENCH_MEASURED_PASS,
                                                             .depth = {depth, .clear_stencil = true}}));

    /* An odd count is shown, not any count, so that one volume too few changes the picture. */
    gr_stencil_state odd = {GR_COMPARE_NOT_EQUAL, .ignore = 0xfe};
    gr_add_draw(gr_add_pass(rec->frame, &(gr_pass_desc){"shade", .color = {{albedo}}, .depth = {depth}}),
                &(gr_draw_desc){"shade", &gr_shader_load_shade, {.stencil_front = odd}, .count = 3});
    bench_show(rec, albedo.texture, gr_scaling(2, 2, 2));
    return true;
}

static bool record_depth(gr_recorder *rec, gr_error *err)
{
    (void)err;
    gr_texture *map = gr_add_texture(rec->frame, &(gr_texture){"shadow", GR_TEXTURE_2D, GR_FORMAT_D24S8,
                                                               SHADOW_MAP_SIZE, SHADOW_MAP_SIZE});
    gr_pass *pass =
        gr_add_pass(rec->frame, &(gr_pass_desc){BENCH_MEASURED_PASS, .depth = {{map}, true, true, 1}});
    gr_draw_desc hills = bench_hills(rec->frame, gr_number(rec->settings, "triangles"));
    hills.shader = &gr_shader_load_depth;
    hills.state.bias = (gr_depth_bias){.constant = 2, .slope = 1.5f};
    gr_dmat4 view = gr_look_at(gr_xyz(1, 10, 1), gr_xyz(0, 0, -0.9), gr_xyz(0, 0, -1));
    gr_mat4 view_projection = gr_to_mat4(gr_mul(gr_orthographic(-10.2, 10.2, -5.7, 5.7, 7, 13), view));
    GR_SET(gr_add_draw(pass, &hills), "view_projection", view_projection);
    bench_show(rec, map, gr_identity());
    return true;
}

const gr_technique bench_gbuffer = {
    .name = "load-gbuffer",
    .summary = "A four-target G-buffer of textured triangles",
    .parameters = {{"triangles", "how many", GR_PARAMETER_INT, {GBUFFER_TRIANGLES}, 1, 1e8}},
    .scene = bench_scene,
    .record = record_gbuffer,
};

const gr_technique bench_lights = {
    .name = "load-lights",
    .summary = "16 full-screen lights on that G-buffer",
    .scene = bench_scene,
    .record = record_lights,
};

const gr_technique bench_stencil = {
    .name = "load-stencil",
    .summary = "Z-fail stencil volumes against that G-buffer's depth",
    .scene = bench_scene,
    .record = record_stencil,
};

const gr_technique bench_depth = {
    .name = "load-depth",
    .summary = "Biased depth-only triangles at 2048x2048",
    .parameters = {{"triangles", "how many", GR_PARAMETER_INT, {1000000}, 1, 1e8}},
    .scene = bench_scene,
    .record = record_depth,
};
