#include "tests/support/oracle.h"
#include <stdlib.h>

static const double CODE = 1.0 / 255;

/* hdr-post on any picture: the frame's lit scene is replaced, and the passes after it run again. */
typedef oracle_vec picture(int x, int y, double level);

static uint16_t exact_half(double value)
{
    int exponent;
    double mantissa = frexp(value, &exponent) * 2048;
    CHECK(mantissa == floor(mantissa) && exponent > -14);
    return value == 0 ? 0 : (uint16_t)((exponent + 14) * 1024 + (int)mantissa - 1024);
}

static void build_nothing(gr_scene *scene)
{
    gr_add_object(scene, "box", gr_shape_box(scene, 1, 1, 1), gr_add_material(scene, "grey", gr_rgb(1, 1, 1)),
                  gr_identity());
}

static oracle_frame *post_process(picture *paint, double level, int width, int height,
                                  const char *assignments)
{
    oracle_frame *frame = oracle_render(&gr_technique_hdr_post, build_nothing, width, height, assignments);
    gr_error err;
    gr_image image;
    CHECK_OK(gr_image_create(&image, GR_FORMAT_RGBA16F, width, height, &err), err);
    for (int i = 0; i < width * height; i++) {
        oracle_vec c = paint(i % width, i / width, level);
        uint16_t texel[4] = {exact_half(c.x), exact_half(c.y), exact_half(c.z), exact_half(1)};
        memcpy((uint16_t *)image.texels + 4 * i, texel, sizeof texel);
    }
    CHECK_OK(gr_run_write(frame->run, (gr_view){gr_find_texture(frame->frame, "radiance")}, 0, &image, &err),
             err);
    gr_image_free(&image);
    int first = 0;
    while (frame->frame->passes[first] != gr_find_pass(frame->frame, "reduced"))
        first++;
    CHECK_OK(gr_run_passes(frame->run, first, frame->frame->pass_count - first, &err), err);
    return frame;
}

static oracle_vec grey(int x, int y, double level)
{
    (void)x, (void)y;
    return (oracle_vec){level, level, level};
}

TEST(hdr_post_maps_any_uniform_grey_to_the_same_value)
{
    static const int sizes[][2] = {{1, 1}, {33, 19}, {301, 7}};
    static const double levels[] = {0.109375, 0.40625, 1};
    for (int i = 0; i < 3; i++) {
        oracle_frame *frame = post_process(grey, levels[i], sizes[i][0], sizes[i][1], "");
        CHECK_NEAR(oracle_target(frame, "exposure").rgba[0] * levels[i], 0.18, 0.005 * 0.18);
        oracle_image final = oracle_target(frame, "final");
        for (int k = 0; k < final.width * final.height; k++)
            CHECK_NEAR(final.rgba[4 * k + 1], oracle_srgb(0.15426), 0.6 * CODE + 0.005 * 0.2);
        oracle_free(frame);
    }
}

static oracle_vec impulse(int x, int y, double level)
{
    return grey(x, y, x == 41 && y == 34 ? level : 0);
}

static double gaussian(int offset)
{
    double sum = 0;
    for (int i = -6; i <= 6; i++)
        sum += exp(-i * i / 8.0);
    return abs(offset) > 6 ? 0 : exp(-offset * offset / 8.0) / sum;
}

TEST(hdr_post_blurs_an_impulse_into_a_gaussian_of_the_same_energy)
{
    oracle_frame *frame = post_process(impulse, 1025, 83, 71, "");
    static const char *const targets[] = {"blurred", "blurred-glow"};
    for (int t = 0; t < 2; t++) {
        oracle_image blurred = oracle_target(frame, targets[t]);
        double energy = 1025 - t, sum = 0; /* the glow has lost its threshold */
        for (int y = 0; y < blurred.height; y++)
            for (int x = 0; x < blurred.width; x++) {
                double value = oracle_texel(blurred, x, y)[0];
                CHECK_NEAR(value, energy / 16 * gaussian(x - 41 / 4) * gaussian(y - 34 / 4),
                           0.002 * energy / 16 * gaussian(0) * gaussian(0));
                sum += 16 * value;
            }
        CHECK_NEAR(sum, energy, 0.005 * energy);
    }
    oracle_free(frame);
}

enum { WIDTH = 70, HEIGHT = 45, REDUCED_WIDTH = 18, REDUCED_HEIGHT = 12 };

/* Coloured ramps, with a lamp in them and a black corner. */
static oracle_vec lamp_on_ramps(int x, int y, double level)
{
    if (abs(x - 50) < 4 && abs(y - 13) < 3)
        return (oracle_vec){level, level / 2, level / 8};
    return x < 9 && y > 35 ? (oracle_vec){0} : (oracle_vec){x / 128.0, (y + 1) / 64.0, 0.25};
}

static int clamped(int i, int count)
{
    return i < 0 ? 0 : i < count ? i : count - 1;
}

typedef struct reduced {
    oracle_vec at[REDUCED_HEIGHT][REDUCED_WIDTH];
} reduced;

/* The box filter and the blur as one direct convolution. */
static void convolve(reduced *out, double threshold)
{
    *out = (reduced){0};
    for (int i = 0; i < REDUCED_WIDTH * REDUCED_HEIGHT * 13 * 13 * 16; i++) {
        int sub = i % 16, tap = i / 16 % 169, texel = i / 16 / 169;
        int x = texel % REDUCED_WIDTH, y = texel / REDUCED_WIDTH, dx = tap % 13 - 6, dy = tap / 13 - 6;
        oracle_vec c = lamp_on_ramps(clamped(4 * clamped(x + dx, REDUCED_WIDTH) + sub % 4, WIDTH),
                                     clamped(4 * clamped(y + dy, REDUCED_HEIGHT) + sub / 4, HEIGHT), 24);
        c = (oracle_vec){fmax(c.x - threshold, 0), fmax(c.y - threshold, 0), fmax(c.z - threshold, 0)};
        out->at[y][x] = oracle_along(out->at[y][x], c, exp(-(dx * dx + dy * dy) / 8.0) / 16);
    }
    for (int i = 0; i < REDUCED_WIDTH * REDUCED_HEIGHT; i++) {
        oracle_vec *texel = &out->at[i / REDUCED_WIDTH][i % REDUCED_WIDTH];
        *texel = oracle_scale(*texel, gaussian(0) * gaussian(0));
    }
}

static oracle_vec enlarged(const reduced *buffer, int x, int y)
{
    double u = (x + 0.5) / 4 - 0.5, v = (y + 0.5) / 4 - 0.5;
    int left = clamped((int)floor(u), REDUCED_WIDTH), right = clamped((int)floor(u) + 1, REDUCED_WIDTH);
    const oracle_vec *top = buffer->at[clamped((int)floor(v), REDUCED_HEIGHT)];
    const oracle_vec *bottom = buffer->at[clamped((int)floor(v) + 1, REDUCED_HEIGHT)];
    return oracle_mix(oracle_mix(top[left], top[right], u - floor(u)),
                      oracle_mix(bottom[left], bottom[right], u - floor(u)), v - floor(v));
}

static double luminance(oracle_vec c)
{
    return oracle_dot(c, (oracle_vec){0.2126, 0.7152, 0.0722});
}

static void check_tone_mapping(const reduced *blurred, const reduced *glow, double exposure,
                               const char *assignments)
{
    oracle_frame *frame = post_process(lamp_on_ramps, 24, WIDTH, HEIGHT, assignments);
    oracle_image final = oracle_target(frame, "final");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        oracle_vec b = enlarged(blurred, x, y);
        oracle_vec c = oracle_along(oracle_mix(lamp_on_ramps(x, y, 24), b, 0.15), enlarged(glow, x, y), 0.5);
        double exposed = exposure * luminance(c), mapped = exposed;
        if (gr_chosen(&frame->settings, "tone", "global"))
            mapped = exposed * (1 + exposed / 16) / (1 + exposed);
        if (gr_chosen(&frame->settings, "tone", "local"))
            mapped = exposed / (1 + exposure * luminance(b));
        c = oracle_scale(c, mapped / luminance(c));
        CHECK_RGB(oracle_rgb(final, x, y),
                  ((oracle_vec){oracle_srgb(c.x), oracle_srgb(c.y), oracle_srgb(c.z)}), 0, CODE, x, y);
        CHECK(oracle_texel(final, x, y)[3] == 1);
    }
    oracle_free(frame);
}

TEST(hdr_post_matches_the_whole_chain_in_double)
{
    reduced blurred, glow;
    convolve(&blurred, 0);
    convolve(&glow, 1);
    double log_sum = 0;
    for (int i = 0; i < REDUCED_WIDTH * REDUCED_HEIGHT; i++)
        log_sum += log(1e-4 + luminance(blurred.at[i / REDUCED_WIDTH][i % REDUCED_WIDTH]));
    double exposure = 0.18 / exp(log_sum / (REDUCED_WIDTH * REDUCED_HEIGHT));
    check_tone_mapping(&blurred, &glow, exposure, "");
    check_tone_mapping(&blurred, &glow, exposure, "tone=local");
    check_tone_mapping(&blurred, &glow, 0.7, "tone=none exposure=fixed fixed-exposure=0.7");
}

/* Black ground in white fog, so that a pixel is 1 - F. */
static void build_foggy_plane(gr_scene *scene)
{
    gr_add_object(scene, "floor", gr_shape_plane(scene, 60, 60, 6),
                  gr_add_material(scene, "black", gr_rgb(0, 0, 0)), gr_identity());
    scene->sky_horizon = scene->sky_zenith = gr_rgb(0.25, 0.25, 0.25);
    scene->fog_color = gr_rgb(1, 1, 1);
    scene->fog_density = 0.0625f;
    gr_set_camera(scene, gr_xyz(0, 5, 10), gr_xyz(1, 2, 0), 60, 0.5, 100);
}

static void check_fog(const char *assignments)
{
    oracle_frame *frame =
        oracle_render(&gr_technique_hdr_post, build_foggy_plane, WIDTH, HEIGHT, assignments);
    oracle_image radiance = oracle_target(frame, "radiance");
    int tested = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        oracle_hit hit;
        if (!oracle_clear_pixel(&hit, frame->world, i % WIDTH, i / WIDTH, 0.5, ORACLE_ALL_ROLES) ||
            !hit.object)
            continue;
        bool planar = gr_chosen(&frame->settings, "fog-distance", "planar");
        double x = planar ? oracle_project(frame->world, hit.position).z : hit.t;
        double by_formula[] = {exp(-x / 16), exp(-x * x / 256), fmin(fmax((24 - x) / (24 - 3.2), 0), 1)};
        CHECK_NEAR(radiance.rgba[4 * i], 1 - by_formula[gr_choice(&frame->settings, "fog")], 1e-3);
        tested++;
    }
    CHECK(tested > WIDTH * HEIGHT / 2);
    CHECK_NEAR(radiance.rgba[0], 0.25, 1e-3); /* the sky is not fogged */
    oracle_free(frame);
}

TEST(hdr_post_fog_follows_its_formula_at_the_ray_cast_distance)
{
    check_fog("");
    check_fog("fog=exp2");
    check_fog("fog=linear");
    check_fog("fog-distance=planar depth=d32f");
}

static void build_overflowing_lights(gr_scene *scene)
{
    build_nothing(scene);
    for (int i = 0; i < 3; i++)
        gr_add_sun(scene, gr_xyz(0, 0, -1), gr_rgb(60000, 60000, 60000));
    gr_set_camera(scene, gr_xyz(0, 0, 9), gr_xyz(0, 0, 0), 60, 0.5, 100);
}

TEST(hdr_post_keeps_an_overflowed_sum_of_lights_from_spreading)
{
    oracle_frame *frame = oracle_render(&gr_technique_hdr_post, build_overflowing_lights, WIDTH, HEIGHT, "");
    CHECK(oracle_rgb(oracle_target(frame, "radiance"), WIDTH / 2, HEIGHT / 2).x >= 65504);
    CHECK(isnormal(oracle_target(frame, "exposure").rgba[0]));
    CHECK(oracle_rgb(oracle_target(frame, "final"), WIDTH / 2, HEIGHT / 2).x == 1);
    oracle_free(frame);
}
