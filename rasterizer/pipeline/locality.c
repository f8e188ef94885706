/* Which passes a tile can run one after another, while its targets are in cache: those of one size, where
 * no tile reads what another writes. */
#include "rasterizer/frame/validate.h"
#include "rasterizer/pipeline/plan.h"
#include <stdlib.h>

/* How many passes there were up to the last that did this to a texture. */
typedef struct history {
    int written, read_from_afar;
} history;

/* Each records what the pass does, and returns how many passes must be complete before it starts. */
static int note_reads(history *textures, const gr_pass *pass, int index)
{
    int complete = 0;
    for (int d = 0; d < pass->draw_count; d++) {
        const gr_shader *shader = pass->draws[d]->desc.shader;
        for (int i = 0; i < shader->texture_count; i++) {
            history *texture = &textures[pass->draws[d]->bindings[i].texture->index];
            if (shader->textures[i].in_place)
                continue;
            complete = max_int(complete, texture->written);
            texture->read_from_afar = index + 1;
        }
    }
    return complete;
}

static int note_writes(history *textures, const gr_pass *pass, int index)
{
    gr_view views[MAX_PASS_VIEWS];
    int complete = 0;
    for (int i = gr_pass_views(views, &pass->desc) - 1; i >= 0; i--) {
        history *texture = &textures[views[i].texture->index];
        complete = max_int(complete, min_int(texture->read_from_afar, index));
        texture->written = index + 1;
    }
    return complete;
}

bool gr_find_local_passes(gr_pass_plan *plans, const gr_frame *frame)
{
    history *textures = calloc((size_t)frame->texture_count + 1, sizeof *textures);
    if (!textures)
        return false;
    for (int i = 0; i < frame->pass_count; i++) {
        int complete = note_reads(textures, frame->passes[i], i);
        complete = max_int(complete, note_writes(textures, frame->passes[i], i));
        if (i > 0 && plans[i].width == plans[i - 1].width && plans[i].height == plans[i - 1].height)
            plans[i].local_passes = min_int(i - complete, plans[i - 1].local_passes + 1);
    }
    free(textures);
    return true;
}
