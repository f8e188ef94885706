#include "scenes/builtin/volume_scenes.h"
#include "techniques/builtin.h"
#include "techniques/particle-lighting/volume_map.h"
#include "techniques/shared/forward.h"
#include "techniques/shared/shadowed.h"
#include "techniques/shared/sun_view.h"

GR_SHADER(particle_receiver);

typedef struct receiver {
    const gr_volume_map *volume;
    gr_viewpoint camera;
    int shadowed_light; /* -1 if the volume casts no shadow */
} receiver;

static void offer_volume(gr_draw *draw, int light, const void *user)
{
    const receiver *r = user;
    gr_offer_volume_map(draw, r->volume, &r->camera, light == r->shadowed_light);
}

static gr_volume_options options_of(const gr_settings *settings)
{
    return (gr_volume_options){
        .size = (int)gr_number(settings, "volume-size"),
        .depth_offset = (gr_depth_offset)gr_choice(settings, "depth-offset"),
        .blur = (gr_volume_blur)gr_choice(settings, "blur"),
        .half_floats = gr_chosen(settings, "precision", "fp16"),
        .shadow_per_pixel = gr_chosen(settings, "shadow", "per-pixel"),
        .sigma = (float)gr_number(settings, "sigma"),
    };
}

static bool has_volume(const gr_scene *scene)
{
    return scene->particle_count || gr_count_role(scene, GR_ROLE_HAIR);
}

static bool record(gr_recorder *rec, gr_error *err)
{
    int sun = gr_find_sun(rec->scene);
    if (sun < 0 || !has_volume(rec->scene))
        return gr_fail(err, GR_ERROR_SCENE, "the scene has no %s",
                       sun < 0 ? "directional light" : "particles or hair");
    gr_shadow_map *maps = gr_alloc_shadow_maps(rec, err);
    if (!maps)
        return false;
    gr_shadow_options shadows = gr_default_shadow_options(rec, GR_SHADOW_PCF3);
    shadows.size = (int)gr_number(rec->settings, "map-size");
    shadows.casters &= ~GR_ROLES(HAIR);
    for (int i = 0; i < rec->scene->light_count; i++)
        maps[i] = gr_add_shadow_map(rec, i, &shadows);

    gr_volume_options options = options_of(rec->settings);
    gr_volume_map volume = gr_add_volume_map(rec, &maps[sun], &options);
    receiver r = {&volume, gr_camera_viewpoint(rec),
                  gr_chosen(rec->settings, "receivers", "cast") ? sun : -1};
    gr_shadowed_lights lights = {&gr_shader_particle_receiver, maps, offer_volume, &r,
                                 .left_out = GR_ROLES(HAIR)};
    gr_pass *scene = gr_add_shadowed_scene(rec, &lights);
    if (!scene)
        return true;
    const gr_texture *radiance = scene->desc.color[0].view.texture;
    gr_draw_particles(rec, gr_continue_pass(rec, "particles", radiance, scene->desc.depth.view.texture),
                      &volume);
    gr_present(rec, radiance);
    return true;
}

static gr_scene_builder *choose_scene(const gr_settings *settings)
{
    return gr_chosen(settings, "medium", "hair") ? gr_scene_plumes : gr_scene_censer;
}

static void adapt(gr_scene *scene, const gr_settings *settings, bool bare_mesh)
{
    gr_ensure_sun(scene, gr_xyz(0.8, -0.7, -0.3));
    if (bare_mesh && gr_chosen(settings, "medium", "hair"))
        gr_make_subjects_gauze(scene);
    else if (!has_volume(scene))
        gr_add_smoke_in_view(scene);
}

const gr_technique gr_technique_particle_lighting = {
    .name = "particle-lighting",
    .summary = "smoke and hair shadowed by entry depth, exit depth and density from one light pass",
    .axes =
        {
            {"depth-offset", "how a sprite gets its thickness", {"sphere", "flat", "texture"}},
            {"blur",
             "of the volume map; plain is the original",
             {"weighted", "plain", "off"},
             .qualified = true},
            {"shadow", "where the opaque shadow map is read", {"per-vertex", "per-pixel"}},
            {"medium", "what the built-in scene shows, and what a mesh becomes", {"smoke", "hair"}},
            {"receivers", "whether the volume shadows opaque objects", {"cast", "no-cast"}},
            {"precision", "of the volume map", {"fp32", "fp16"}},
        },
    .parameters =
        {
            {"sigma", "extinction per unit of density", GR_PARAMETER_FLOAT, {1}, 0, 1000},
            {"volume-size", "the volume map's width in texels", GR_PARAMETER_INT, {192}, 16, 4096},
            GR_SHADOW_SIZE_PARAMETER(768),
        },
    .choose_scene = choose_scene,
    .adapt = adapt,
    .record = record,
};
