#include "tests/debug/series.h"
#include "golden/command.h"
#include "techniques/shared/draw.h"
#include "techniques/shared/forward.h"
#include "techniques/shared/targets.h"

GR_SHADER(debug_steps);

static bool record(gr_recorder *rec, gr_error *err)
{
    (void)err;
    gr_texture *sum = gr_add_target(rec, "sum", GR_FORMAT_RGBA16F);
    gr_pass *pass = gr_add_pass(rec->frame, &(gr_pass_desc){"add <b>up", {{{sum}, .clear = true}}});
    for (int i = 0; i < 2; i++) {
        gr_draw *draw = gr_add_draw(
            pass, &(gr_draw_desc){i ? "again" : "once", &gr_shader_debug_steps,
                                  .state.color = {gr_blend(GR_FACTOR_ONE, GR_FACTOR_ONE)}, .count = 3});
        gr_set_float(draw, "pole", (float)gr_number(rec->settings, "pole"));
        gr_set_float(draw, "gain", (float)gr_number(rec->settings, "gain"));
        gr_set_int(draw, "terms", (int32_t)gr_number(rec->settings, "terms"));
    }
    gr_present(rec, sum);
    return true;
}

static void build_scene(gr_scene *scene)
{
    gr_add_object(scene, "unseen", gr_shape_sphere(scene, 1, 8),
                  gr_add_material(scene, "grey", gr_hex(0x808080)), gr_identity());
}

int series_main(const char *line)
{
    static const gr_technique series = {
        .name = "series",
        .summary = "",
        .parameters = {{"pole", "", GR_PARAMETER_FLOAT, {-1}, -100, 100},
                       {"gain", "", GR_PARAMETER_FLOAT, {1}, -100, 1e6},
                       {"terms", "", GR_PARAMETER_FLOAT, {3}, 1, 100}},
        .scene = build_scene,
        .record = record,
    };
    test_arguments args;
    test_split_line(&args, "series", line);
    return gr_main(args.count, args.at, (const gr_technique *const[]){&series, NULL});
}
