/* A layer of clouds from a small volume of noise. */
#ifndef GR_TECHNIQUES_NOISE_SKY_H
#define GR_TECHNIQUES_NOISE_SKY_H

#include "techniques/shared/draw.h"

typedef struct gr_clouds {
    double time;
    double wind[2], rate; /* periods of the noise per unit of time: along x and z, and through its slices */
    int octaves;
    gr_vec3 color, core_color; /* of thin and of thick cloud */
} gr_clouds;

gr_clouds gr_default_clouds(void);

/* Draws clouds over the scene's sky gradient, wherever the pass's depth is still clear. Once per frame. */
gr_draw *gr_draw_noise_sky(gr_recorder *rec, gr_pass *pass, const gr_clouds *clouds);

#endif
