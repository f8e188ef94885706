#include "techniques/projection-depth-offset/depth_offset.h"
#include "tests/support/oracle.h"

enum { WIDTH = 129, HEIGHT = 73 };

static double depth_at(gr_dmat4 projection, double d)
{
    return (projection.m[3][2] - projection.m[2][2] * d) / d;
}

TEST(depth_offset_acts_as_a_move_toward_the_eye)
{
    double e = gr_depth_offset_for(1, 10, 0.05);
    CHECK_NEAR(e, -5.02513e-4, 1e-9);
    CHECK_NEAR(depth_at(gr_offset_projection(gr_perspective(1, 1, 1, 100), e), 10), 0.9085833, 0x1p-22);
    CHECK_NEAR(depth_at(gr_offset_projection(gr_infinite_perspective(1, 1, 1, 0), e), 10), 1 - 1 / 9.95,
               1e-15);
}

TEST(a_tiny_depth_offset_still_survives_float32)
{
    gr_dmat4 plain = gr_perspective(1, 1, 1, 100);
    CHECK((float)gr_offset_projection(plain, -1e-12).m[2][2] > (float)plain.m[2][2]);
    CHECK(gr_depth_offset_for(1, -3, 0.05) < 0);
}

static void add_card(gr_scene *scene, gr_vec3 color, double size, int cells, gr_dmat4 transform, gr_role role)
{
    const gr_material *paint = gr_add_material(scene, "paint", color);
    gr_add_object(scene, "card", gr_shape_plane(scene, size, size, cells), paint,
                  gr_mul(transform, gr_rotation(gr_xyz(1, 0, 0), 90)))
        ->role = role;
}

/* A red wall at distance d with a green decal, triangulated otherwise, and a blue card `gap` in front. */
static gr_scene *wall_with_decal(double d, double yaw_degrees, double gap)
{
    gr_scene *scene = oracle_new_scene();
    gr_dmat4 wall = gr_place(0, 0, -d, yaw_degrees, 1);
    add_card(scene, gr_rgb(1, 0, 0), 1.1 * d, 3, wall, GR_ROLE_OPAQUE);
    add_card(scene, gr_rgb(0, 1, 0), 0.5 * d, 5, gr_mul(wall, gr_rotation(gr_xyz(0, 0, 1), 20)),
             GR_ROLE_DECAL);
    add_card(scene, gr_rgb(0, 0, 1), 0.15 * d, 1, gr_mul(wall, gr_translation(0.1, 0.3, gap)),
             GR_ROLE_OPAQUE);
    scene->ambient = gr_rgb(1, 1, 1);
    gr_set_camera(scene, gr_xyz(0, 0, 0), gr_xyz(0, 0, -1), 45, 1, 100);
    return scene;
}

typedef struct tally {
    int wall, decal, card; /* pixels where each should show */
    int wall_lost, decal_lost, card_lost;
} tally;

static tally count_pixels(gr_scene *scene, const char *assignments)
{
    oracle_frame *frame =
        oracle_render_scene(&gr_technique_projection_depth_offset, scene, WIDTH, HEIGHT, assignments);
    oracle_image radiance = oracle_target(frame, "radiance");
    tally t = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            oracle_hit solid, decal;
            if (!oracle_clear_pixel(&solid, frame->world, x, y, 0.02, 1u << GR_ROLE_OPAQUE) || !solid.object)
                continue;
            bool on_decal = oracle_pixel(frame->world, x, y, 1u << GR_ROLE_DECAL).object;
            if (on_decal && !oracle_clear_pixel(&decal, frame->world, x, y, 0.02, 1u << GR_ROLE_DECAL))
                continue;
            const double *color = oracle_texel(radiance, x, y);
            if (solid.object->material->albedo.z == 1) {
                t.card++;
                t.card_lost += color[2] != 1;
            } else if (on_decal) {
                t.decal++;
                t.decal_lost += color[1] != 1;
            } else {
                t.wall++;
                t.wall_lost += color[0] != 1;
            }
        }
    oracle_free(frame);
    CHECK(t.wall > 500 && t.decal > 500 && t.card > 50);
    return t;
}

TEST(a_decal_wins_exactly_its_own_pixels_and_loses_to_a_card_two_deltas_nearer)
{
    for (int i = 0; i < 8; i++) {
        tally t =
            count_pixels(wall_with_decal(i & 1 ? 50 : 10, i & 2 ? 40 : 0, 0.1), i & 4 ? "depth=d32f" : "");
        /* Snapping moves an edge by up to 1/256 pixel, which can take in a pixel's centre. */
        CHECK(t.decal_lost == 0 && t.card_lost == 0 && t.wall_lost <= 2);
    }
}

TEST(with_no_offset_a_slanted_decal_fights_its_wall)
{
    tally t = count_pixels(wall_with_decal(10, 40, 0.1), "delta=0");
    CHECK(t.decal_lost > t.decal / 20);
}

TEST(a_constant_offset_worth_a_twentieth_at_ten_is_worth_over_one_at_fifty)
{
    const char *constant = "offset=constant e=-5.02513e-4";
    CHECK_EQ(count_pixels(wall_with_decal(10, 0, 0.1), constant).card_lost, 0);
    CHECK_EQ(count_pixels(wall_with_decal(50, 0, 1.25), constant).card_lost, 0);
    tally t = count_pixels(wall_with_decal(50, 0, 1.2), constant);
    CHECK_EQ(t.card_lost, t.card);
}
