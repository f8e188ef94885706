#include "scenes/builtin/vistas.h"
#include "techniques/builtin.h"
#include "techniques/shared/forward.h"

GR_SHADER(linear_per_fragment);
GR_SHADER(linear_vertex_zw);
GR_SHADER(linear_resolve);
GR_SHADER(linear_contours);

enum { PER_FRAGMENT, VERTEX_ZW, RESOLVE };

static void move_bias_to_shader(gr_draw *draw, const gr_object *object, const void *user)
{
    (void)user;
    gr_set_int(draw, "decal", object->role == GR_ROLE_DECAL);
    gr_set_float(draw, "bias_units", draw->desc.state.bias.constant);
    gr_set_float(draw, "bias_slope", draw->desc.state.bias.slope);
    draw->desc.state.bias = (gr_depth_bias){0};
}

static bool record(gr_recorder *rec, gr_error *err)
{
    (void)err;
    const gr_shader *shaders[] = {&gr_shader_linear_per_fragment, &gr_shader_linear_vertex_zw,
                                  &gr_shader_lit};
    int method = gr_choice(rec->settings, "method");
    gr_viewpoint camera = gr_camera_viewpoint(rec);
    gr_texture *radiance = gr_add_target(rec, "radiance", GR_FORMAT_RGBA16F);
    gr_texture *depth = gr_add_depth_target(rec, "depth"), *linear = depth;
    gr_pass *pass = gr_begin_pass(rec, "scene", radiance, depth);
    gr_brush brush = {pass, &camera, shaders[method], GR_OPAQUE_STATE, .any_light_count = true};
    gr_draw_solids(rec, &brush, GR_ALL_ROLES, method == PER_FRAGMENT ? move_bias_to_shader : NULL, NULL);
    gr_draw_sky(rec, pass, &camera);

    if (method == RESOLVE) {
        linear = gr_add_target(rec, "linear-depth", GR_FORMAT_R32F);
        gr_set_texture(gr_add_fullscreen_pass(rec, linear, &gr_shader_linear_resolve), "depth_buffer", depth,
                       GR_NEAREST_CLAMP);
    }
    gr_draw *show = gr_add_fullscreen_pass(rec, gr_add_final(rec), &gr_shader_linear_contours);
    gr_set_texture(show, "radiance", radiance, GR_NEAREST_CLAMP);
    gr_set_texture(show, "linear_depths", linear, GR_NEAREST_CLAMP);
    gr_set_float(show, "contours", (float)gr_number(rec->settings, "contours"));
    return true;
}

/* The stage's generous depth range would leave the mesh between two lines. */
static void adapt(gr_scene *scene, const gr_settings *settings, bool bare_mesh)
{
    (void)settings;
    if (bare_mesh)
        scene->camera.far = fmin(scene->camera.far,
                                 gr_length(scene->camera.position) + 0.5 * gr_bounds_diagonal(scene->bounds));
}

const gr_technique gr_technique_linear_depth = {
    .name = "linear-depth",
    .summary = "depth stored in proportion to distance, and why a vertex shader cannot do it",
    .axes = {{"method",
              "where depth is made linear; vertex-zw is the original",
              {"per-fragment", "vertex-zw", "resolve"}}},
    .parameters = {{"contours",
                    "lines of equal depth from the near plane to the far one; 0 shows the plain picture",
                    GR_PARAMETER_INT,
                    {24},
                    0,
                    1000}},
    .scene = gr_scene_sunken_garden,
    .adapt = adapt,
    .record = record,
};
