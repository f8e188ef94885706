#include "tests/support/oracle.h"

enum { WIDTH = 81, HEIGHT = 61 };

/* White, matt ground under a white sun straight above, with no other light. */
static gr_scene *noon(gr_dvec3 eye, gr_dvec3 target)
{
    gr_scene *scene = oracle_new_scene();
    gr_material *white = gr_add_material(scene, "white", gr_rgb(1, 1, 1));
    white->specular = 0;
    gr_add_object(scene, "ground", gr_shape_plane(scene, 8, 8, 4), white, gr_identity());
    gr_add_sun(scene, gr_xyz(0, -1, 0), gr_rgb(1, 1, 1));
    scene->ambient = scene->sky_zenith = scene->sky_horizon = gr_rgb(0, 0, 0);
    gr_set_camera(scene, eye, target, 40, 0.5, 40);
    return scene;
}

static oracle_frame *render(gr_scene *scene, const char *assignments)
{
    return oracle_render_scene(&gr_technique_particle_lighting, scene, WIDTH, HEIGHT, assignments);
}

/* Density times length over the spheres' chords above a point, and how near their rims its ray passes. */
static double density_above(const gr_scene *scene, oracle_vec p, double *rim_distance)
{
    double sum = 0;
    *rim_distance = HUGE_VAL;
    for (const gr_particle *ball = scene->particles; ball < scene->particles + scene->particle_count;
         ball++) {
        oracle_vec offset = oracle_sub(ORACLE_VEC(ball->position), p);
        double radius = (double)ball->radius, across = hypot(offset.x, offset.z);
        double h = sqrt(fmax(radius * radius - across * across, 0));
        sum += (double)ball->density * fmax(offset.y + h - fmax(offset.y - h, 0), 0);
        *rim_distance = fmin(*rim_distance, fabs(across - radius));
    }
    return sum;
}

/* With the sun straight above, the map lies level. Returns its middle texel, with depths as heights in
 * the world: they follow from the box of the particles or hair, which has a margin of 1% of its diagonal. */
typedef struct run {
    double top, bottom, density;
} run;

static run run_at(oracle_image map, int x, int y, oracle_vec box_size, double box_top)
{
    double margin = 0.01 * oracle_length(box_size), range = box_size.y + 2 * margin;
    const double *texel = oracle_texel(map, x, y);
    return (run){box_top + margin - texel[0] * range, box_top + margin - (1 - texel[1]) * range, texel[3]};
}

TEST(a_sphere_writes_its_entry_exit_and_chord_at_every_texel)
{
    enum { SIZE = 65, PADDING = 5 };
    gr_scene *scene = noon(gr_xyz(0, 3, 6), gr_xyz(0, 2, 0));
    gr_add_particle(scene, gr_xyz(0.3, 2, 0.2), 1, gr_rgb(1, 1, 1), 0.7);
    oracle_frame *frame = render(scene, "blur=off volume-size=65");
    oracle_image map = oracle_target(frame, "volume");
    double texel_width = (2 + 0.01 * sqrt(12)) / (SIZE - 2 * PADDING);
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            double rho = texel_width * hypot(x - 32, y - 32), h = sqrt(fmax(1 - rho * rho, 0));
            run found = run_at(map, x, y, (oracle_vec){2, 2, 2}, 3);
            if (rho > 1.001)
                CHECK(found.density == 0 && oracle_texel(map, x, y)[0] == 1 &&
                      oracle_texel(map, x, y)[1] == 1);
            if (rho > 0.98)
                continue;
            CHECK_NEAR(found.top, 2 + h, 1e-3);
            CHECK_NEAR(found.bottom, 2 - h, 1e-3);
            CHECK_NEAR(found.density, 0.7 * 2 * h, 1e-3);
        }
    oracle_free(frame);
}

TEST(the_ground_behind_a_cloud_gets_the_product_over_its_chords)
{
    gr_scene *scene = noon(gr_xyz(0.2, 3, 1.5), gr_xyz(0, 0, 0));
    gr_add_cloud(scene, (gr_particle){{0, 8, 0}, 0.5f, {1, 1, 1}, 0.4f}, gr_xyz(0.9, 2, 0.7), 12, 1);
    oracle_frame *frame = render(scene, "blur=off volume-size=512 sigma=1.5");
    oracle_image radiance = oracle_target(frame, "radiance");
    int shaded = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double rim, D = density_above(frame->scene,
                                          oracle_pixel(frame->world, x, y, ORACLE_ALL_ROLES).position, &rim);
            if (rim < 0.02) /* a chord's slope is unbounded there */
                continue;
            CHECK_NEAR(oracle_texel(radiance, x, y)[0], exp(-1.5 * D), 1e-3);
            shaded += D > 0;
        }
    CHECK(shaded > WIDTH * HEIGHT / 5);
    oracle_free(frame);
}

/* A particle's light is its colour over its alpha, and alpha is what it gives under ambient light 1 alone. */
static void light_on_particles(double *light, gr_scene *(*make)(void), const char *assignments)
{
    gr_scene *scene = make();
    scene->ambient = gr_rgb(0, 1, 0);
    scene->lights[0].color = gr_rgb(1, 0, 0);
    scene->materials[0]->albedo = gr_rgb(0, 0, 0);
    oracle_frame *frame = render(scene, assignments);
    oracle_image radiance = oracle_target(frame, "radiance");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        oracle_vec color = oracle_rgb(radiance, i % WIDTH, i / WIDTH);
        light[i] = color.y > 1e-3 ? color.x / color.y : -1;
    }
    oracle_free(frame);
}

/* The camera is level, so sprites stand in the plane z = 0. */
static gr_scene *one_ball(void)
{
    gr_scene *scene = noon(gr_xyz(0, 2, 4), gr_xyz(0, 2, 0));
    gr_add_particle(scene, gr_xyz(0, 2, 0), 1, gr_rgb(1, 1, 1), 0.7);
    return scene;
}

static oracle_vec on_sprite(int pixel)
{
    double pixel_width = 2 * 4 * tan(M_PI / 9) / HEIGHT;
    int column = pixel % WIDTH, row = pixel / WIDTH;
    return (oracle_vec){(column + 0.5 - WIDTH / 2.0) * pixel_width,
                        2 + (HEIGHT / 2.0 - row - 0.5) * pixel_width, 0};
}

TEST(inside_a_sphere_light_falls_with_the_length_from_the_entry_point)
{
    static double light[WIDTH * HEIGHT];
    light_on_particles(light, one_ball, "blur=off volume-size=256");
    int checked = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        oracle_vec p = on_sprite(i);
        if (light[i] < 0)
            continue;
        /* Both channels are truncated to halves, by up to 2^-10 of their value. */
        CHECK_NEAR(light[i], exp(-0.7 * (2 + sqrt(1 - p.x * p.x) - p.y)), 2e-3);
        checked++;
    }
    CHECK(checked > 500);
}

/* A roof over x < 0. */
static gr_scene *half_under_a_roof(void)
{
    gr_scene *scene = one_ball();
    gr_add_object(scene, "roof", gr_shape_box(scene, 3, 0.1, 3), scene->materials[0],
                  gr_translation(-1.5, 5, 0));
    return scene;
}

TEST(per_vertex_shadow_interpolates_the_corners_and_per_pixel_does_not)
{
    static double open[WIDTH * HEIGHT], per_vertex[WIDTH * HEIGHT], per_pixel[WIDTH * HEIGHT];
    light_on_particles(open, one_ball, "sigma=0.002");
    light_on_particles(per_vertex, half_under_a_roof, "sigma=0.002");
    light_on_particles(per_pixel, half_under_a_roof, "sigma=0.002 shadow=per-pixel");
    /* The first sprite is turned by H(1) / 2^32 of a circle. */
    uint32_t h = 0x9E3779B1u;
    h = (h ^ h >> 16) * 0x85EBCA6Bu;
    h = (h ^ h >> 13) * 0xC2B2AE35u;
    double angle = (h ^ h >> 16) * 0x1p-31 * M_PI, c = cos(angle), s = sin(angle), lit[2][2];
    for (int corner = 0; corner < 4; corner++)
        lit[corner / 2][corner % 2] = (corner % 2 ? c : -c) - (corner >= 2 ? s : -s) > 0;
    int checked = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        oracle_vec p = on_sprite(i);
        if (open[i] < 0)
            continue;
        double u = 0.5 + 0.5 * (c * p.x + s * (p.y - 2)), v = 0.5 + 0.5 * (c * (p.y - 2) - s * p.x);
        double blend = u + v < 1 ? (1 - u - v) * lit[0][0] + u * lit[0][1] + v * lit[1][0]
                                 : (u + v - 1) * lit[1][1] + (1 - v) * lit[0][1] + (1 - u) * lit[1][0];
        CHECK_NEAR(per_vertex[i], blend, 1.0 / 255);
        if (fabs(p.x) > 0.04)
            CHECK_NEAR(per_pixel[i], p.x > 0, 1.0 / 255);
        checked++;
    }
    CHECK(checked > 200);
}

/* Level cards of hair, 2 by 2, in the order given. */
static gr_scene *cards(const double *heights, int count, double opacity)
{
    gr_scene *scene = noon(gr_xyz(0, 3, 7), gr_xyz(0, 2, 0));
    gr_material *hair = gr_add_material(scene, "hair", gr_rgb(1, 1, 1));
    hair->opacity = (float)opacity;
    for (int i = 0; i < count; i++)
        gr_add_object(scene, "card", gr_shape_plane(scene, 2, 2, 1), hair, gr_translation(0, heights[i], 0))
            ->role = GR_ROLE_HAIR;
    return scene;
}

TEST(cards_give_their_summed_density_and_extreme_depths_in_any_order)
{
    static const double orders[3][4] = {{1, 1.5, 2.2, 3}, {3, 2.2, 1.5, 1}, {2.2, 1, 3, 1.5}};
    for (int i = 0; i < 3; i++) {
        oracle_frame *frame = render(cards(orders[i], 4, 0.3), "volume-size=32");
        run found = run_at(oracle_target(frame, "volume-blurred"), 15, 17, (oracle_vec){2, 2, 2}, 3);
        CHECK_NEAR(found.top, 3, 1e-5);
        CHECK_NEAR(found.bottom, 1, 1e-5);
        CHECK_NEAR(found.density, 4 * 0.3, 1e-5);
        oracle_free(frame);
    }
}

TEST(flat_and_textured_sprites_take_their_length_from_the_texture)
{
    for (int textured = 0; textured < 2; textured++) {
        oracle_frame *frame = render(one_ball(), textured ? "depth-offset=texture volume-size=65"
                                                          : "depth-offset=flat volume-size=65");
        const uint8_t *sprite = gr_find_texture(frame->frame, "sprite")->data;
        double middle = 0; /* the mean of the four texels around the sprite's centre */
        for (int y = 31; y <= 32; y++)
            for (int x = 31; x <= 32; x++)
                middle += sprite[2 * (64 * y + x) + textured] / (4 * 255.0);
        run found = run_at(oracle_target(frame, "volume"), 32, 32, (oracle_vec){2, 2, 2}, 3);
        CHECK_NEAR(found.top, 2 + textured * middle, 1e-3);
        CHECK_NEAR(found.bottom, 2 - textured * middle, 1e-3);
        CHECK_NEAR(found.density, 0.7 * 2 * middle, 1e-3);
        oracle_free(frame);
    }
}

TEST(an_opaque_caster_cuts_the_run_short)
{
    gr_scene *scene = one_ball();
    gr_add_object(scene, "shelf", gr_shape_box(scene, 3, 0.1, 3), scene->materials[0],
                  gr_translation(0, 2.35, 0));
    oracle_frame *frame = render(scene, "volume-size=65 depth=d32f");
    run found = run_at(oracle_target(frame, "volume"), 32, 32, (oracle_vec){2, 2, 2}, 3);
    CHECK_NEAR(found.bottom, 2.4, 1e-3);
    CHECK_NEAR(found.density, 0.7 * 0.6, 1e-3);
    oracle_free(frame);
}

TEST(a_plain_blur_turns_the_edge_inside_out_and_a_weighted_one_keeps_it)
{
    for (int plain = 0; plain < 2; plain++) {
        oracle_frame *frame =
            render(cards((double[]){1, 3}, 2, 0.5), plain ? "volume-size=32 blur=plain" : "volume-size=32");
        oracle_image sharp = oracle_target(frame, "volume"), blurred = oracle_target(frame, "volume-blurred");
        const double *inside = oracle_texel(sharp, 16, 16);
        int inverted = 0;
        for (int i = 0; i < 32 * 32; i++) {
            double covered = 0, total = 0;
            for (int tap = 0; tap < 81; tap++) {
                int dx = tap % 9 - 4, dy = tap / 9 - 4, x = i % 32 + dx, y = i / 32 + dy;
                double weight = exp(-(dx * dx + dy * dy) / (2 * 1.5 * 1.5));
                covered +=
                    x >= 0 && x < 32 && y >= 0 && y < 32 && oracle_texel(sharp, x, y)[3] > 0 ? weight : 0;
                total += weight;
            }
            const double *texel = oracle_texel(blurred, i % 32, i / 32);
            double share = plain ? covered / total : covered > 0;
            for (int channel = 0; channel < 2; channel++)
                CHECK_NEAR(texel[channel], 1 + share * (inside[channel] - 1), 1e-5);
            CHECK_NEAR(texel[3], covered / total, 1e-5);
            inverted += texel[3] > 0 && texel[0] > 1 - texel[1];
        }
        CHECK_EQ(inverted > 0, plain);
        oracle_free(frame);
    }
}

/* Black balls of optical depth 1 at heights 5.5 to 6.5 and -1.5 to -0.5, and a white probe between them. */
static gr_scene *two_clouds(void)
{
    gr_scene *scene = one_ball();
    scene->objects[0].transform = gr_translation(0, -3, 0);
    scene->particles[0] = (gr_particle){{0, 2, 0}, 0.2f, {1, 1, 1}, 0.01f};
    for (int i = 0; i < 2; i++)
        gr_add_particle(scene, gr_xyz(0, i ? 6 : -1, 0), 0.5, gr_rgb(0, 0, 0), 1);
    return scene;
}

TEST(the_model_spreads_two_clouds_evenly_over_the_gap)
{
    static double light[WIDTH * HEIGHT];
    light_on_particles(light, two_clouds, "blur=off");
    /* The truth is exp(-1) = 0.368. The probe is 4.5 of 8 along the run. */
    CHECK_NEAR(light[WIDTH * HEIGHT / 2], exp(-2.004 * 4.5 / 8), 2e-3);
}
