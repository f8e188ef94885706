#include "tests/support/oracle.h"

enum { WIDTH = 97, HEIGHT = 55 };
static const gr_technique *const technique = &gr_technique_forward_fixed_function;

/* The back buffer's encoding is up to 0.6 of a code from the sRGB curve. */
static const double CODE = 1.0 / 255;

static oracle_vec saturated(oracle_vec v)
{
    return (oracle_vec){fmin(v.x, 1), fmin(v.y, 1), fmin(v.z, 1)};
}

static oracle_vec encoded(oracle_vec linear)
{
    return (oracle_vec){oracle_srgb(linear.x), oracle_srgb(linear.y), oracle_srgb(linear.z)};
}

/* texture * diffuse + specular at one point, with the two sums clamped apart. */
static oracle_vec light_point(const oracle_frame *frame, const oracle_hit *hit, double texture)
{
    const gr_scene *scene = frame->scene;
    oracle_surface surface = oracle_surface_at(scene, hit);
    if (gr_chosen(&frame->settings, "lighting", "infinite-viewer"))
        surface.to_eye =
            oracle_unit(oracle_sub(ORACLE_VEC(scene->camera.position), ORACLE_VEC(scene->camera.target)));
    oracle_vec diffuse = oracle_ambient(scene, &surface), specular = {0};
    for (int i = 0; i < scene->light_count; i++) {
        diffuse =
            oracle_add(diffuse, oracle_mul(surface.albedo, oracle_diffuse(&scene->lights[i], &surface)));
        specular = oracle_add(specular, oracle_specular(&scene->lights[i], &surface));
    }
    return oracle_along(saturated(specular), saturated(diffuse), texture);
}

static oracle_vec blend_lit_corners(const oracle_frame *frame, const oracle_hit *hit, double texture)
{
    oracle_vec sum = {0};
    for (int k = 0; k < 3; k++) {
        oracle_hit corner = *hit;
        corner.position = hit->corners[k].position;
        corner.normal = hit->corners[k].normal;
        sum = oracle_along(sum, light_point(frame, &corner, texture), hit->weights[k]);
    }
    return sum;
}

enum { GREY_CODE = 188 }; /* which decodes to 0.5029 */

static void build_coarse_shapes(gr_scene *scene)
{
    gr_material *grey = gr_add_material(scene, "textured", gr_rgb(0.9, 0.7, 0.5));
    grey->albedo_map =
        gr_add_color_map(scene, "grey", 1, 1, (uint8_t[]){GREY_CODE, GREY_CODE, GREY_CODE, 255});
    grey->specular = 0.8f;
    grey->power = 6;
    gr_add_object(scene, "floor", gr_shape_plane(scene, 9, 9, 2), grey, gr_identity());
    gr_material *red = gr_add_material(scene, "red", gr_rgb(0.9, 0.2, 0.1));
    red->power = 10;
    gr_add_object(scene, "egg", gr_shape_sphere(scene, 1, 12), red,
                  gr_mul(gr_place(-1.5, 1, 0, 20, 1), gr_scaling(1.6, 0.9, 0.6)));
    gr_material *cloth = gr_add_material(scene, "cloth", gr_rgb(0.2, 0.5, 0.9));
    cloth->two_sided = true;
    gr_add_object(
        scene, "seen from behind",
        gr_shape_quad(scene, gr_xyz(3, 0.2, 0), gr_xyz(1, 0.2, -1), gr_xyz(1, 2, -1), gr_xyz(3, 2, 0)), cloth,
        gr_identity());
    gr_add_sun(scene, gr_xyz(-1, -2, -1.5), gr_rgb(0.5, 0.5, 0.4));
    gr_add_point_light(scene, gr_xyz(-1, 2.5, 2), gr_rgb(3, 2, 1), 20);
    gr_add_spot_light(scene, gr_xyz(1, 4, -2), gr_xyz(0, 0, 0), gr_rgb(1, 2, 3), 30, 30, 90);
    gr_set_camera(scene, gr_xyz(0.5, 2.5, 6), gr_xyz(0, 0.6, 0), 45, 0.5, 50);
}

static void check_against_rays(const char *assignments, bool per_pixel)
{
    oracle_frame *frame = oracle_render(technique, build_coarse_shapes, WIDTH, HEIGHT, assignments);
    oracle_image final = oracle_target(frame, "final");
    int tested[3] = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        oracle_hit hit;
        if (!oracle_clear_pixel(&hit, frame->world, x, y, 0.5, ORACLE_ALL_ROLES) || !hit.object)
            continue;
        double texture = hit.object->material->albedo_map ? pow((GREY_CODE / 255.0 + 0.055) / 1.055, 2.4) : 1;
        oracle_vec expected =
            per_pixel ? light_point(frame, &hit, texture) : blend_lit_corners(frame, &hit, texture);
        CHECK_RGB(oracle_rgb(final, x, y), encoded(expected), 0, CODE, x, y);
        tested[hit.object - frame->scene->objects]++;
    }
    CHECK(tested[0] > 1000 && tested[1] > 200 && tested[2] > 200);
    oracle_free(frame);
}

TEST(fixed_function_blends_its_three_lit_vertices)
{
    check_against_rays("", false);
    check_against_rays("lighting=infinite-viewer depth=d32f", false);
}

TEST(fixed_function_per_pixel_lights_the_ray_hit)
{
    check_against_rays("lighting=per-pixel", true);
}

static gr_scene *lit_floor(int cells, double light_height, double range)
{
    gr_scene *scene = oracle_new_scene();
    gr_material *matte = gr_add_material(scene, "matte", gr_rgb(0.9, 0.9, 0.9));
    matte->specular = 0;
    gr_add_object(scene, "floor", gr_shape_plane(scene, 16, 16, cells), matte, gr_identity());
    gr_add_point_light(scene, gr_xyz(0.3, light_height, 0.2), gr_rgb(1, 1, 1), range)->attenuation[2] = 0.02;
    scene->ambient = gr_rgb(0.1, 0.1, 0.1);
    gr_set_camera(scene, gr_xyz(0, 7, 1), gr_xyz(0, 0, 0), 50, 0.5, 50);
    return scene;
}

TEST(fixed_function_misses_a_light_that_reaches_no_vertex)
{
    oracle_frame *frame = oracle_render_scene(technique, lit_floor(1, 1, 4), WIDTH, HEIGHT, "");
    oracle_image final = oracle_target(frame, "final");
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        CHECK(final.rgba[4 * i] == final.rgba[0]);
    CHECK_NEAR(final.rgba[0], oracle_srgb(0.09), 0.6 * CODE);
    oracle_free(frame);

    frame = oracle_render_scene(technique, lit_floor(1, 1, 4), WIDTH, HEIGHT, "lighting=per-pixel");
    CHECK(oracle_texel(oracle_target(frame, "final"), WIDTH / 2, HEIGHT / 2)[0] > 0.9);
    oracle_free(frame);
}

static double gouraud_error(int cells)
{
    oracle_frame *frame = oracle_render_scene(technique, lit_floor(cells, 3, 100), WIDTH, HEIGHT, "");
    oracle_image final = oracle_target(frame, "final");
    double squares = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        oracle_hit hit = oracle_pixel(frame->world, i % WIDTH, i / WIDTH, ORACLE_ALL_ROLES);
        CHECK(hit.object);
        squares += pow(final.rgba[4 * i] - oracle_srgb(light_point(frame, &hit, 1).x), 2);
    }
    oracle_free(frame);
    /* Rounding to codes adds a variance of its own. */
    return sqrt(squares / (WIDTH * HEIGHT) - CODE * CODE / 12);
}

TEST(fixed_function_error_falls_fourfold_when_edges_halve)
{
    CHECK_NEAR(gouraud_error(8) / gouraud_error(16), 4, 0.6);
}

static void build_nine_lights(gr_scene *scene)
{
    build_coarse_shapes(scene);
    while (scene->light_count < 9)
        gr_add_sun(scene, gr_xyz(0, -1, 0), gr_rgb(1, 1, 1));
}

TEST(fixed_function_refuses_a_ninth_light)
{
    gr_error err = oracle_refusal(technique, build_nine_lights, "");
    CHECK_CONTAINS(err.message, "9 lights");
}
