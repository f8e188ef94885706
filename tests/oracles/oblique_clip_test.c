#include "techniques/oblique-clip/oblique.h"
#include "tests/support/oracle.h"

enum { WIDTH = 129, HEIGHT = 73 };
#define WATER_LEVEL 0.5
#define DRY (~(1u << GR_ROLE_WATER))

TEST(oblique_row_matches_the_worked_example)
{
    gr_dmat4 projection = gr_perspective(M_PI / 3, 16.0 / 9, 1, 100);
    CHECK(gr_make_oblique(&projection, (gr_dvec4){0, -1, 0, -2}));
    const double expected[4] = {0, -1.794204, 0, -3.588408};
    for (int column = 0; column < 4; column++)
        CHECK_NEAR(projection.m[column][2], expected[column], 1e-6);
}

TEST(oblique_near_plane_keeps_exactly_the_planes_side_of_the_frustum)
{
    uint64_t seed = 1;
    int kept = 0, hidden = 0;
    for (int trial = 0; trial < 400; trial++) {
        gr_dmat4 m =
            trial % 2 ? gr_perspective(M_PI / 2, 2, 1, 100) : gr_infinite_perspective(M_PI / 2, 2, 1, 0);
        double c[4];
        for (int i = 0; i < 4; i++)
            c[i] = i < 3 ? test_uniform(&seed, -1, 1) : test_uniform(&seed, -60, -0.01);
        bool visible = gr_make_oblique(&m, (gr_dvec4){c[0], c[1], c[2], c[3]});
        for (int i = 0; i < 50; i++) {
            double d = test_uniform(&seed, 1, 100), x = test_uniform(&seed, -2, 2) * d,
                   y = test_uniform(&seed, -1, 1) * d;
            double z = m.m[0][2] * x + m.m[1][2] * y - m.m[2][2] * d + m.m[3][2];
            CHECK_EQ(visible && z >= 0, c[0] * x + c[1] * y - c[2] * d + c[3] >= 0);
            CHECK(z / d <= 1 + 1e-6);
            kept += visible && z >= 0;
        }
        hidden += !visible;
    }
    CHECK(kept > 1000 && hidden > 0);
}

/* Boxes above, across and below the water, in colours that tell them apart. */
static gr_scene *basin(double eye_height)
{
    gr_scene *scene = oracle_new_scene();
    static const double boxes[4][4] = {
        {-1.6, 0.5, 0, 1.6}, {0.4, 1.6, -2, 1.2}, {1.4, -0.4, 0.6, 1}, {0, -11.5, -3, 20}};
    for (int i = 0; i < 4; i++) {
        const gr_material *paint =
            gr_add_material(scene, "paint", gr_rgb(i % 2 ? 0.9 : 0.1, i / 2 ? 0.9 : 0.1, 0.2 * i + 0.3));
        gr_add_object(scene, "box", gr_shape_box(scene, 1, 1, 1), paint,
                      gr_place(boxes[i][0], boxes[i][1], boxes[i][2], 25 + 10 * i, boxes[i][3]));
    }
    gr_add_object(scene, "water", gr_shape_plane(scene, 30, 30, 1), scene->materials[0],
                  gr_translation(0, WATER_LEVEL, 0))
        ->role = GR_ROLE_WATER;
    gr_add_sun(scene, gr_xyz(-1, -2, -1.5), gr_rgb(0.7, 0.7, 0.7));
    gr_add_point_light(scene, gr_xyz(0.5, 2, 2), gr_rgb(1, 0.8, 0.5), 20);
    scene->sky_zenith = scene->sky_horizon = gr_rgb(0, 0, 0);
    gr_set_camera(scene, gr_xyz(1, eye_height, 6), gr_xyz(0, 0.2, 0), 45, 0.5, 60);
    return scene;
}

/* A pixel's ray from where it reaches a level: continued, or turned by a mirror at the water. */
static oracle_hit see_beyond(const oracle_frame *frame, double x, double y, bool mirrored, double level,
                             oracle_vec *radiance)
{
    oracle_ray ray = oracle_camera_ray(frame->world, x, y);
    *radiance = (oracle_vec){0, 0, 0};
    ray.near = (level - ray.origin.y) / ray.direction.y;
    if (ray.near <= 0)
        return (oracle_hit){0};
    if (mirrored) {
        ray.origin.y = 2 * WATER_LEVEL - ray.origin.y;
        ray.direction.y = -ray.direction.y;
    }
    oracle_hit hits[8];
    int count = oracle_cast_all(frame->world, ray, DRY, hits, 8);
    for (int i = 0; i < count; i++) {
        if (!hits[i].front)
            continue;
        oracle_surface surface = oracle_surface_at(frame->scene, &hits[i]);
        surface.to_eye = oracle_scale(ray.direction, -1);
        *radiance = oracle_radiance(frame->scene, &surface);
        return hits[i];
    }
    return (oracle_hit){0};
}

/* False within a tenth of a pixel of an edge. */
static bool expect_beyond(const oracle_frame *frame, int x, int y, bool mirrored, double level,
                          oracle_vec *radiance)
{
    oracle_hit center = see_beyond(frame, x + 0.5, y + 0.5, mirrored, level, radiance);
    for (int corner = 0; corner < 4; corner++) {
        oracle_vec unused;
        oracle_hit near = see_beyond(frame, x + (corner & 1 ? 0.6 : 0.4), y + (corner & 2 ? 0.6 : 0.4),
                                     mirrored, level, &unused);
        if (near.object != center.object ||
            (near.object && oracle_dot(near.face_normal, center.face_normal) < 0.99))
            return false;
    }
    return true;
}

static void check_passes(double eye_height, double level, const char *assignments)
{
    oracle_frame *frame =
        oracle_render_scene(&gr_technique_oblique_clip, basin(eye_height), WIDTH, HEIGHT, assignments);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        oracle_image image = oracle_target(frame, mirrored ? "reflection" : "refraction");
        int checked = 0, lit = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                oracle_vec expected;
                if (!expect_beyond(frame, x, y, mirrored, level, &expected))
                    continue;
                CHECK_RGB(oracle_rgb(image, x, y), expected, 0.01, 1e-3, x, y);
                checked++;
                lit += expected.z > 0;
            }
        CHECK(checked > 0.97 * WIDTH * HEIGHT && lit > 100);
    }
    oracle_free(frame);
}

TEST(oblique_passes_show_what_rays_continued_or_mirrored_at_the_water_see)
{
    check_passes(2.5, WATER_LEVEL, "");
    check_passes(-1, WATER_LEVEL, "depth=d32f");
}

TEST(clip_offset_moves_the_plane_toward_the_camera)
{
    check_passes(2.5, WATER_LEVEL + 0.3, "clip-offset=0.3");
}

TEST(an_eye_almost_in_the_water_falls_back_to_discarding)
{
    check_passes(WATER_LEVEL + 1e-5, WATER_LEVEL, "");
}

TEST(still_water_mixes_the_passes_by_fresnel)
{
    oracle_frame *frame =
        oracle_render_scene(&gr_technique_oblique_clip, basin(2.5), WIDTH, HEIGHT, "distortion=0");
    oracle_image radiance = oracle_target(frame, "radiance");
    int checked = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            oracle_hit hit;
            oracle_vec below, above;
            if (!oracle_clear_pixel(&hit, frame->world, x, y, 0.1, ORACLE_ALL_ROLES) || !hit.object ||
                hit.object->role != GR_ROLE_WATER ||
                !expect_beyond(frame, x, y, false, WATER_LEVEL, &below) ||
                !expect_beyond(frame, x, y, true, WATER_LEVEL, &above))
                continue;
            double cosine = -oracle_camera_ray(frame->world, x + 0.5, y + 0.5).direction.y;
            CHECK_RGB(oracle_rgb(radiance, x, y), oracle_mix(below, above, 0.02 + 0.98 * pow(1 - cosine, 5)),
                      0.01, 1e-3, x, y);
            checked++;
        }
    CHECK(checked > WIDTH * HEIGHT / 2);
    oracle_free(frame);
}

static void water_ball(gr_scene *scene)
{
    gr_add_object(scene, "drop", gr_shape_sphere(scene, 1, 8),
                  gr_add_material(scene, "blue", gr_rgb(0, 0, 1)), gr_identity())
        ->role = GR_ROLE_WATER;
}

TEST(water_that_is_not_flat_is_refused)
{
    gr_error err = oracle_refusal(&gr_technique_oblique_clip, water_ball, "");
    CHECK_CONTAINS(err.message, "one plane, and \"drop\" does not");
}
