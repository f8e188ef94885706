#include "scenes/builtin/shadow_scenes.h"
#include "techniques/builtin.h"
#include "techniques/shared/shadowed.h"
#include "techniques/warped-shadow-map/warp.h"

GR_SHADER(world_bias);

static gr_shadow_map add_warped_map(gr_recorder *rec, int light, const gr_shadow_options *options,
                                    const gr_warp *warp)
{
    gr_shadow_map map = gr_plan_shadow_map(rec, light, options);
    const char *why_not = gr_warp_shadow_map(rec, &map, warp);
    gr_pass *pass = gr_render_shadow_map(rec, &map);
    if (pass && why_not)
        pass->desc.label = gr_label(rec->frame, "%s (not warped: %s)", map.label, why_not);
    return map;
}

static bool record(gr_recorder *rec, gr_error *err)
{
    const gr_settings *settings = rec->settings;
    gr_warp warp = {(gr_warp_kind)gr_choice(settings, "warp"), gr_number(settings, "eta-scale"),
                    gr_number(settings, "slide"), gr_number(settings, "focus")};
    gr_shadow_options options = gr_default_shadow_options(rec, GR_SHADOW_PCF3);
    options.size = (int)gr_number(settings, "map-size");
    bool world_bias = gr_chosen(settings, "bias", "world");
    if (world_bias)
        options.bias = (gr_depth_bias){0};

    gr_shadow_map *maps = gr_alloc_shadow_maps(rec, err);
    if (!maps)
        return false;
    for (int i = 0; i < rec->scene->light_count; i++)
        maps[i] = add_warped_map(rec, i, &options, &warp);
    gr_pass *pass = gr_present_shadowed(
        rec, &(gr_shadowed_lights){world_bias ? &gr_shader_world_bias : &gr_shader_shadowed, maps});
    gr_share_float(pass, "bias_distance", (float)gr_number(settings, "bias-distance"));
    gr_share_float(pass, "bias_texels", (float)gr_number(settings, "bias-texels"));
    return true;
}

const gr_technique gr_technique_warped_shadow_map = {
    .name = "warped-shadow-map",
    .summary =
        "perspective, light-space perspective and trapezoidal shadow maps, which are finest near the camera",
    .axes = {{"warp", "how the light's matrix is made", {"lispsm", "psm", "psm-original", "tsm", "uniform"}},
             {"bias",
              "whether casters are biased by slope, or receivers by distance",
              {"slope", "world"},
              .qualified = true}},
    .parameters =
        {GR_SHADOW_SIZE_PARAMETER(1024),
         {"eta-scale", "lispsm: more gives a weaker warp", GR_PARAMETER_FLOAT, {1}, 0.01, 1000},
         {"slide", "psm: how far the virtual camera moves back", GR_PARAMETER_FLOAT, {0}, 0, 1e6},
         {"focus",
          "tsm: the share of the far distance that gets 80% of the map",
          GR_PARAMETER_FLOAT,
          {0.2},
          0.001,
          1},
         {"bias-distance", "bias=world: b0, in units of length", GR_PARAMETER_FLOAT, {0.002}, 0, 1e6},
         {"bias-texels", "bias=world: b1, in texels", GR_PARAMETER_FLOAT, {5}, 0, 1000}},
    .scene = gr_scene_avenue,
    .adapt = gr_pave_stage,
    .record = record,
};
