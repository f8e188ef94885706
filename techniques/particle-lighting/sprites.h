/* Particles as instanced quads, for sprite.glsl. */
#ifndef GR_TECHNIQUES_SPRITES_H
#define GR_TECHNIQUES_SPRITES_H

#include "techniques/shared/draw.h"

/* A lumpy puff, which is empty outside its circle. R is its alpha, and G its half chord in radii. */
const gr_texture *gr_add_sprite_texture(gr_frame *frame);

/* Draws all the scene's particles, facing the brush's viewpoint: back to front if `sorted`. Returns NULL
 * if there are none. */
gr_draw *gr_draw_sprites(gr_recorder *rec, const gr_brush *brush, bool sorted);

#endif
