/* What the stress loads share. */
#include "tests/bench/loads/loads.h"
#include <stddef.h>

GR_SHADER(load_show);

typedef struct hill_vertex {
    gr_vec3 position, normal;
    gr_vec2 uv;
} hill_vertex;

void bench_scene(gr_scene *scene)
{
    gr_material *stone = gr_add_textured(scene, "stone", GR_PATTERN_STONE, gr_rgb(1, 1, 1));
    gr_add_object(scene, "ground", gr_shape_plane(scene, 20, 12, 1), stone, gr_identity());
    gr_set_camera(scene, gr_xyz(0, 10, 4), gr_xyz(0, 0, 0), 45, 1, 30);
}

gr_mat4 bench_view_projection(const gr_recorder *rec)
{
    const gr_camera *camera = &rec->scene->camera;
    return gr_to_mat4(gr_mul(gr_camera_projection(camera, 16.0 / 9), gr_camera_view(camera)));
}

/* u runs to the right and v toward the camera, where the view is narrower. */
static hill_vertex hill_at(double u, double v)
{
    double x = (2 * u - 1) * (10.2 - 2.8 * v), z = 11 * v - 6.4;
    double swell = 1.1 * x + 0.7 * z, ripple = 2.9 * z - 1.3 * x;
    double swell_slope = 0.35 * gr_cos(swell), ripple_slope = 0.15 * gr_cos(ripple);
    gr_dvec3 normal = {1.3 * ripple_slope - 1.1 * swell_slope, 1, -0.7 * swell_slope - 2.9 * ripple_slope};
    return (hill_vertex){
        .position = gr_to_vec3(gr_xyz(x, 0.35 * gr_sin(swell) + 0.15 * gr_sin(ripple), z)),
        .normal = gr_to_vec3(gr_normalize(normal)),
        .uv = {(float)(x * 0.4), (float)(z * 0.4)},
    };
}

static const gr_buffer *grid_vertices(gr_frame *frame, uint32_t columns, uint32_t rows)
{
    size_t count = (size_t)(columns + 1) * (rows + 1);
    hill_vertex *vertices = gr_frame_alloc(frame, count, sizeof *vertices), *next = vertices;
    for (uint32_t row = 0; vertices && row <= rows; row++)
        for (uint32_t column = 0; column <= columns; column++)
            *next++ = hill_at((double)column / columns, (double)row / rows);
    gr_buffer desc = {
        .label = "hills",
        .data = vertices,
        .count = count,
        .stride = sizeof *vertices,
        .attributes = {{"position", 3, offsetof(hill_vertex, position)},
                       {"normal", 3, offsetof(hill_vertex, normal)},
                       {"texcoord", 2, offsetof(hill_vertex, uv)}},
        .borrow = true,
    };
    return gr_add_buffer(frame, &desc);
}

static const gr_buffer *grid_indices(gr_frame *frame, uint32_t columns, uint32_t rows)
{
    const uint32_t corners[6] = {0, columns + 1, 1, 1, columns + 1, columns + 2};
    size_t count = (size_t)columns * rows * 6;
    uint32_t *indices = gr_frame_alloc(frame, count, sizeof *indices), *next = indices;
    for (uint32_t cell = 0; indices && cell < columns * rows; cell++)
        for (int i = 0; i < 6; i++)
            *next++ = cell + cell / columns + corners[i];
    return gr_add_buffer(frame,
                         &(gr_buffer){"hill-indices", indices, count, sizeof *indices, .borrow = true});
}

gr_draw_desc bench_hills(gr_frame *frame, double triangles)
{
    uint32_t rows = (uint32_t)ceil(sqrt(triangles / 4)), columns = 2 * rows;
    gr_draw_desc desc = {
        .label = "hills",
        .state = {.cull = GR_CULL_BACK, .depth = {GR_COMPARE_LESS, .write = true}},
        .count = columns * rows * 6,
    };
    desc.vertices = grid_vertices(frame, columns, rows);
    desc.indices = grid_indices(frame, columns, rows);
    return desc;
}

gr_texture *bench_target(const gr_recorder *rec, const char *label, gr_format format)
{
    return gr_add_texture(rec->frame, &(gr_texture){label, GR_TEXTURE_2D, format, rec->width, rec->height});
}

gr_texture *bench_albedo(const gr_recorder *rec)
{
    const gr_map *map = rec->scene->materials[0]->albedo_map;
    return gr_add_texture(rec->frame,
                          &(gr_texture){"stone", GR_TEXTURE_2D, map->format, map->width, map->height,
                                        .levels = map->levels, .data = map->texels, .borrow = true});
}

void bench_show(const gr_recorder *rec, const gr_texture *source, gr_dmat4 weights)
{
    gr_pass_desc pass = {"show", .color = {{{bench_target(rec, "final", GR_FORMAT_RGBA8)}}}};
    gr_draw *draw = gr_add_draw(gr_add_pass(rec->frame, &pass),
                                &(gr_draw_desc){"show", &gr_shader_load_show, .count = 3});
    gr_mat4 rounded = gr_to_mat4(weights);
    GR_SET(draw, "weights", rounded);
    gr_set_texture(draw, "source", source, (gr_sampler){0});
}
