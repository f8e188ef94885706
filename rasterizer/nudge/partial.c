#include "rasterizer/nudge/partial.h"
#include "rasterizer/core/run.h"
#include <stdlib.h>

/* The window is one more scissor, on a copy of the plan's draws. */
bool gr_run_within(gr_run *run, int pass, gr_rect window, gr_error *err)
{
    gr_pass_plan *plan = &run->plans[pass], whole = *plan;
    gr_draw_plan *draws = malloc(((size_t)whole.draw_count + 1) * sizeof *draws);
    if (!draws)
        return gr_fail(err, GR_ERROR_MEMORY, "pass \"%s\": no memory for its draws", whole.desc->label);
    plan->draws = draws;
    plan->draw_count = 0;
    for (int i = 0; i < whole.draw_count; i++) {
        gr_draw_plan draw = whole.draws[i];
        draw.box = box_intersect(
            draw.box, (gr_box){window.x, window.y, window.x + window.width, window.y + window.height});
        if (draw.box.x0 < draw.box.x1 && draw.box.y0 < draw.box.y1)
            draws[plan->draw_count++] = draw;
    }
    bool ok = gr_run_passes(run, pass, 1, err);
    *plan = whole;
    free(draws);
    return ok;
}

gr_surface gr_run_surface(const gr_run *run, gr_view view, int sample)
{
    gr_surface image = run->storage[view.texture->index].levels[view.level];
    image.words = surface_tile(&image, view.layer, sample, 0, 0);
    image.samples = 1;
    return image;
}
