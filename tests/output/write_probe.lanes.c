#include "tests/output/write_probe.h"
#include "rasterizer/output/output.h"

void GR_IN_VARIANT(run_write_probe)(uint32_t *tile, const write_probe *p)
{
    static const float constant[4] = {0};
    gr_places places = {0};
    gr_row color[4];
    vm live[PROBE_PIXELS / LANES];
    memcpy(places.quad, p->quad, sizeof p->quad);
    for (int c = 0; c < 4; c++)
        memcpy(color[c], p->color[c], sizeof p->color[c]);
    for (int vector = 0; vector < PROBE_PIXELS / LANES; vector++) {
        const int32_t *quad = &p->quad[vector * QUADS];
        live[vector] = mask_from_bits((unsigned)(p->live >> vector * LANES) & ALL_LANE_BITS);
        places.whole[vector] = quad[0] % LANES == 0;
        for (int q = 1; q < QUADS; q++)
            places.whole[vector] &= quad[q] == quad[0] + 4 * q;
    }
    gr_write_color(
        &(gr_color_write){p->format, &p->state, constant, tile, &places, live, color, PROBE_PIXELS / LANES});
}
