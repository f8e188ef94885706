/* A comic-book print: flat tones, dots in the shade, and inked outlines. */
#include "scenes/builtin/builtin.h"
#include "techniques/shared/forward.h"
#include "techniques/shared/shadow.h"

GR_SHADER(comic);

static bool record(gr_recorder *rec, gr_error *err)
{
    if (rec->scene->light_count == 0)
        return gr_fail(err, GR_ERROR_ARGUMENT, "the scene has no light");
    gr_shadow_options options = gr_default_shadow_options(rec, GR_SHADOW_PCF3);
    gr_shadow_map shadow = gr_add_shadow_map(rec, 0, &options);

    gr_viewpoint camera = gr_camera_viewpoint(rec);
    gr_texture *depth = gr_add_depth_target(rec, "depth");
    gr_pass *pass = gr_begin_pass(rec, "print", gr_add_final(rec), depth);
    gr_brush brush = {pass, &camera, &gr_shader_comic, GR_OPAQUE_STATE};
    gr_brush pen = brush;
    pen.state.cull = GR_CULL_FRONT; /* the back of a swollen copy shows only around the rim */
    float ink_pixels = (float)gr_number(rec->settings, "ink");
    for (int i = 0; i < rec->scene->object_count; i++) {
        gr_offer_shadow_map(gr_draw_object(rec, &brush, &rec->scene->objects[i]), &shadow, &camera);
        gr_draw *outline = gr_draw_object(rec, &pen, &rec->scene->objects[i]);
        gr_offer_shadow_map(outline, &shadow, &camera);
        GR_SET(outline, "ink_pixels", ink_pixels);
    }
    gr_share_int(pass, "hatched", gr_chosen(rec->settings, "screen", "lines"));
    gr_draw_sky(rec, pass, &camera);
    return true;
}

static const gr_technique comic = {
    .name = "comic",
    .summary = "flat tones, a halftone screen and inked outlines",
    .axes = {{"screen", "how shade is printed", {"dots", "lines"}}},
    .parameters = {{"ink", "the outlines' width in pixels", GR_PARAMETER_FLOAT, {1.5}, 0.1, 10}},
    .scene = gr_scene_still_life,
    .record = record,
};

const gr_technique *const techniques[] = {&comic, NULL};
