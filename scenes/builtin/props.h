/* Furniture for the built-in scenes. Props stand on y = 0, and their meshes are closed. */
#ifndef GR_SCENES_PROPS_H
#define GR_SCENES_PROPS_H

#include "scenes/scene.h"

gr_mesh *gr_prop_column(gr_scene *scene, double height); /* a twelfth as wide in the shaft's radius */
gr_mesh *gr_prop_vase(gr_scene *scene);                  /* 1 high */
gr_mesh *gr_prop_bowl(gr_scene *scene);                  /* on a foot; 1 in radius and 0.7 high */
gr_mesh *gr_prop_pedestal(gr_scene *scene);              /* 1 high and 0.5 in radius */
gr_mesh *gr_prop_cypress(gr_scene *scene);               /* 1 high */
/* A wall along X with a round-topped opening, which takes all the width but two piers. */
gr_mesh *gr_prop_arch(gr_scene *scene, double width, double height, double depth, double pier_width);

/* A box between two corners, whose texture repeats every tile_size units. */
gr_object *gr_add_block(gr_scene *scene, const char *name, const gr_material *material, gr_dvec3 min,
                        gr_dvec3 max, double tile_size);
/* A glossy, untextured material. */
gr_material *gr_add_glazed(gr_scene *scene, const char *name, uint32_t srgb);
/* A glossy, transparent material that lets that share of light through each surface. */
gr_material *gr_add_glass(gr_scene *scene, const char *name, gr_vec3 transmittance);
/* Paving so plain that shadows show well on it. */
gr_material *gr_add_slabs(gr_scene *scene, const char *name, uint32_t srgb);
/* A glowing ball with a point light in it. */
void gr_add_lamp(gr_scene *scene, gr_dvec3 position, double radius, gr_vec3 color, double range);

#endif
