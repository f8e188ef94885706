/* The uniforms and textures that the shared .glsl files declare, and their C mirrors. */
#ifndef GR_TECHNIQUES_UNIFORMS_H
#define GR_TECHNIQUES_UNIFORMS_H

#include "techniques/technique.h"

/* Where a pass looks from: the camera or a light. A view that mirrors reverses the winding of the
 * objects drawn with it. */
typedef struct gr_viewpoint {
    gr_dmat4 view, projection;
    double near, far;
} gr_viewpoint;

gr_viewpoint gr_camera_viewpoint(const gr_recorder *rec);
/* The same with no far plane: directions land on depth 1 - epsilon. */
gr_viewpoint gr_infinite_viewpoint(const gr_recorder *rec, double epsilon);

/* `Light` in lighting.glsl, and the length of its `lights`. */
enum { GR_LIGHTS_PER_DRAW = 8 };
typedef struct gr_light_uniform {
    gr_vec3 position;
    int32_t kind;
    gr_vec3 color;
    float range;
    gr_vec3 attenuation;
    float falloff;
    gr_vec3 axis;
    float cos_inner, cos_outer;
} gr_light_uniform;

gr_light_uniform gr_light_in_view(const gr_light *light, gr_dmat4 view);

/* `Material` in material.glsl. */
typedef struct gr_material_uniform {
    gr_vec3 albedo;
    float opacity, specular, power, emissive, height_scale;
    gr_vec3 transmittance, extinction;
} gr_material_uniform;

/* What fog.glsl declares. A zeroed one is no fog. */
typedef enum gr_fog_formula { GR_FOG_EXP, GR_FOG_EXP2, GR_FOG_LINEAR } gr_fog_formula;
typedef struct gr_fog {
    struct {
        gr_vec3 color;
        float density, start, end;
    } uniform;
    gr_fog_formula formula;
    bool planar;
} gr_fog;

gr_fog gr_scene_fog(const gr_scene *scene);

/* Like gr_set_uniform and gr_set_texture, but do nothing if the shader has no use for the name. */
void gr_offer_uniform(gr_draw *draw, const char *name, const void *value, size_t bytes);
void gr_offer_texture(gr_draw *draw, const char *name, const gr_texture *texture, gr_sampler sampler);
#define GR_OFFER(draw, name, lvalue) gr_offer_uniform(draw, name, &(lvalue), sizeof(lvalue))

/* Offer a value to every draw that a pass has so far. */
void gr_share_uniform(gr_pass *pass, const char *name, const void *value, size_t bytes);
void gr_share_float(gr_pass *pass, const char *name, float value);
void gr_share_int(gr_pass *pass, const char *name, int32_t value);
void gr_share_texture(gr_pass *pass, const char *name, const gr_texture *texture, gr_sampler sampler);
#define GR_SHARE(pass, name, lvalue) gr_share_uniform(pass, name, &(lvalue), sizeof(lvalue))

/* Each offers a group of the standard uniforms. The drawing functions of draw.h call all but the last. */
void gr_offer_viewpoint(const gr_recorder *rec, gr_draw *draw, const gr_viewpoint *viewpoint);
void gr_offer_transform(gr_draw *draw, const gr_viewpoint *viewpoint, gr_dmat4 model);
void gr_offer_material(gr_recorder *rec, gr_draw *draw, const gr_material *material);
void gr_offer_lights(gr_draw *draw, const gr_viewpoint *viewpoint, const gr_light *lights, int count);
void gr_offer_fog(gr_draw *draw, const gr_fog *fog);

#endif
