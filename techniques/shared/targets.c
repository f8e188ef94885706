#include "techniques/shared/targets.h"

gr_color_state gr_blend(gr_factor src, gr_factor dst)
{
    gr_blend_equation equation = {GR_BLEND_ADD, src, dst};
    return (gr_color_state){.blend = true, .rgb = equation, .alpha = equation};
}

gr_state gr_additive_state(gr_state first)
{
    gr_state state = first;
    state.color[0] = gr_blend(GR_FACTOR_ONE, GR_FACTOR_ONE);
    state.color[0].keep = GR_ALPHA;
    if (first.depth.write)
        state.depth = (gr_depth_state){.compare = GR_COMPARE_EQUAL};
    return state;
}

gr_format gr_depth_format(const gr_recorder *rec, bool stencil)
{
    if (!rec->settings->float_depth)
        return GR_FORMAT_D24S8;
    return stencil ? GR_FORMAT_D32F_S8 : GR_FORMAT_D32F;
}

gr_texture *gr_add_sized_target(gr_recorder *rec, const char *label, gr_format format, int width, int height)
{
    gr_texture desc = {.label = label, .format = format, .width = width, .height = height};
    return gr_add_texture(rec->frame, &desc);
}

gr_texture *gr_add_target(gr_recorder *rec, const char *label, gr_format format)
{
    return gr_add_sized_target(rec, label, format, rec->width, rec->height);
}

gr_texture *gr_add_depth_target(gr_recorder *rec, const char *label)
{
    return gr_add_target(rec, label, gr_depth_format(rec, false));
}

gr_texture *gr_add_final(gr_recorder *rec)
{
    return gr_add_target(rec, "final", GR_FORMAT_RGBA8_SRGB);
}

gr_pass *gr_begin_pass(gr_recorder *rec, const char *label, const gr_texture *color, const gr_texture *depth)
{
    gr_pass_desc desc = {
        .label = label,
        .color = {{.view = {color}, .clear = color != NULL}},
        .depth = {.view = {depth},
                  .clear_depth = depth != NULL,
                  .clear_stencil = depth && gr_format_describe(depth->format)->stencil,
                  .depth = 1},
    };
    return gr_add_pass(rec->frame, &desc);
}

gr_pass *gr_continue_pass(gr_recorder *rec, const char *label, const gr_texture *color,
                          const gr_texture *depth)
{
    gr_pass_desc desc = {.label = label, .color = {{.view = {color}}}, .depth = {.view = {depth}}};
    return gr_add_pass(rec->frame, &desc);
}
