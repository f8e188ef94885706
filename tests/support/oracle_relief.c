#include "tests/support/oracle_relief.h"

enum { SIZE = 256 };

oracle_vec oracle_tilted(double from_normal, double azimuth)
{
    return (oracle_vec){sin(from_normal) * cos(azimuth), cos(from_normal), sin(from_normal) * sin(azimuth)};
}

gr_scene *oracle_relief_scene(oracle_heights *heights, double height_scale, oracle_vec to_eye, double span)
{
    static uint16_t codes[SIZE][SIZE];
    gr_scene *scene = oracle_new_scene();
    gr_material *white = gr_add_material(scene, "white", gr_rgb(1, 1, 1));
    white->specular = 0;
    white->height_scale = (float)height_scale;
    for (int y = 0; heights && y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            codes[y][x] = (uint16_t)lround(65535 * heights((x + 0.5) / SIZE, (y + 0.5) / SIZE));
    if (heights)
        white->height_map = gr_add_height_map(scene, "heights", SIZE, SIZE, codes[0]);
    gr_mesh *square = gr_shape_plane(scene, 1, 1, 2);
    for (gr_vertex *v = square->vertices; v < square->vertices + square->vertex_count; v++)
        v->uv = (gr_vec2){v->position.x + 0.5F, v->position.z + 0.5F};
    gr_add_object(scene, "square", square, white, gr_identity());
    scene->ambient = gr_rgb(0, 0, 0);
    gr_set_camera(scene, gr_xyz(5 * to_eye.x, 5 * to_eye.y, 5 * to_eye.z), gr_xyz(0, 0, 0),
                  2 * atan(span / 10) * 180 / M_PI, 1, 10);
    return scene;
}

void oracle_add_white_sun(gr_scene *scene, oracle_vec to_sun)
{
    gr_add_sun(scene, gr_xyz(-to_sun.x, -to_sun.y, -to_sun.z), gr_rgb(1, 1, 1));
}

oracle_image oracle_float_radiance(oracle_frame *frame)
{
    gr_find_texture(frame->frame, "radiance")->format = GR_FORMAT_RGBA32F;
    oracle_stop_after(frame, "scene");
    return oracle_target(frame, "radiance");
}
