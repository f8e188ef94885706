/* A plain lit picture of a scene, for techniques that are about something else:
 *
 *     gr_viewpoint camera = gr_camera_viewpoint(rec);
 *     gr_texture *radiance = gr_add_target(rec, "radiance", GR_FORMAT_RGBA16F);
 *     gr_texture *depth = gr_add_depth_target(rec, "depth");
 *     gr_draw_scene(rec, gr_begin_pass(rec, "scene", radiance, depth), &camera, GR_ALL_ROLES);
 *     gr_present(rec, radiance);
 */
#ifndef GR_TECHNIQUES_FORWARD_H
#define GR_TECHNIQUES_FORWARD_H

#include "techniques/shared/draw.h"

GR_SHADER(lit);

/* The objects of those roles as opaque ones, lit per pixel by every light, with no shadows. */
void gr_draw_lit(gr_recorder *rec, gr_pass *pass, const gr_viewpoint *viewpoint, gr_roles roles);

/* The scene's sky gradient, wherever the pass's depth is still 1. */
gr_draw *gr_draw_sky(gr_recorder *rec, gr_pass *pass, const gr_viewpoint *viewpoint);

/* The solid objects among those roles, the sky, and then the transparent objects if they are among them. */
void gr_draw_scene(gr_recorder *rec, gr_pass *pass, const gr_viewpoint *viewpoint, gr_roles roles);

/* Adds "final", and a pass that copies linear light there: clamped, encoded as sRGB, with alpha 1. */
gr_texture *gr_present(gr_recorder *rec, const gr_texture *radiance);

#endif
