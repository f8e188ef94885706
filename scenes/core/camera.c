#include "scenes/core/store.h"

#define FRAMED_ASPECT (16.0 / 9)

void gr_set_camera(gr_scene *scene, gr_dvec3 position, gr_dvec3 target, double fov_y_degrees, double near,
                   double far)
{
    scene->camera = (gr_camera){position, target, {0, 1, 0}, fov_y_degrees, near, far};
}

void gr_fit_camera(gr_camera *camera, double aspect)
{
    const double widest_degrees = 150;
    double needed_degrees = gr_atan2(camera->framed_slope, aspect) * 360 / GR_PI;
    if (aspect < FRAMED_ASPECT)
        camera->fov_y_degrees = fmax(camera->fov_y_degrees, fmin(needed_degrees, widest_degrees));
}

gr_dmat4 gr_camera_view(const gr_camera *camera)
{
    return gr_look_at(camera->position, camera->target, camera->up);
}

gr_dmat4 gr_camera_projection(const gr_camera *camera, double aspect)
{
    return gr_perspective(gr_radians(camera->fov_y_degrees), aspect, camera->near, camera->far);
}

gr_camera gr_frame_bounds(gr_bounds bounds, gr_dvec3 direction, double fov_y_degrees)
{
    if (gr_bounds_empty(bounds) || gr_bounds_diagonal(bounds) == 0)
        bounds = (gr_bounds){{-1, -1, -1}, {1, 1, 1}};
    gr_dvec3 center = gr_bounds_center(bounds), up = {0, 1, 0};
    gr_dmat4 view = gr_look_at(center, gr_add(center, direction), up);
    double slope = gr_tan(gr_radians(fov_y_degrees) / 2), size = gr_bounds_diagonal(bounds),
           distance = 0.7 * size;
    for (int corner = 0; corner < 8; corner++) {
        gr_dvec3 p = gr_transform_point(view, gr_bounds_corner(bounds, corner));
        distance = fmax(distance, p.z + fmax(fabs(p.x) / FRAMED_ASPECT, fabs(p.y)) / slope);
    }
    gr_dvec3 position = gr_along(center, gr_normalize(direction), -distance);
    double framed_slope = 0;
    for (int corner = 0; corner < 8; corner++) {
        gr_dvec3 p = gr_transform_point(view, gr_bounds_corner(bounds, corner));
        framed_slope = fmax(framed_slope, 1.1 * fabs(p.x) / (distance - p.z));
    }
    return (gr_camera){position, center, up, fov_y_degrees, size / 8, distance + 8 * size, framed_slope};
}
