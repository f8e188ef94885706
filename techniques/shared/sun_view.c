#include "techniques/shared/sun_view.h"

int gr_find_sun(const gr_scene *scene)
{
    for (int i = 0; i < scene->light_count; i++)
        if (scene->lights[i].kind == GR_LIGHT_DIRECTIONAL)
            return i;
    return -1;
}

void gr_ensure_sun(gr_scene *scene, gr_dvec3 view_direction)
{
    if (gr_find_sun(scene) < 0)
        gr_add_sun(scene, gr_transform_direction(gr_inverse(gr_camera_view(&scene->camera)), view_direction),
                   gr_rgb(1, 0.95, 0.85));
}

gr_dmat4 gr_sun_rotation(const gr_light *sun)
{
    return gr_look_at(gr_xyz(0, 0, 0), sun->direction, gr_xyz(0, 1, 0));
}

gr_viewpoint gr_sun_viewpoint(const gr_light *sun, gr_bounds box, int size, int padding)
{
    /* The margin gives a flat box some extent, and keeps surfaces off the near and far planes. */
    double margin = 0.01 * gr_bounds_diagonal(box);
    gr_dvec3 center = gr_bounds_center(box), extent = gr_sub(box.max, box.min);
    double widen = 0.5 * size / (size - 2 * padding);
    double right = widen * (extent.x + margin), top = widen * (extent.y + margin),
           far = extent.z + 2 * margin;
    return (gr_viewpoint){
        .view = gr_mul(gr_translation(-center.x, -center.y, -box.max.z - margin), gr_sun_rotation(sun)),
        .projection = gr_orthographic(-right, right, -top, top, 0, far),
        .far = far,
    };
}

gr_mat4 gr_sun_lookup(const gr_viewpoint *sun, const gr_viewpoint *receiver)
{
    gr_dmat4 clip_to_uv = gr_mul(gr_translation(0.5, 0.5, 0), gr_scaling(0.5, -0.5, 1));
    return gr_to_mat4(
        gr_mul(gr_mul(clip_to_uv, sun->projection), gr_mul(sun->view, gr_inverse(receiver->view))));
}
