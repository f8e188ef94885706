/* Results depend on the frame alone, whatever numbers are in it. */
#include "tests/pipeline/canvas.h"
#include <float.h>
#include <pthread.h>

static float wild_number(uint64_t *seed, uint32_t one_in)
{
    static const float wild[] = {NAN,  INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 1e30F, -1e20F,
                                 3e9F, -70000,   0,         -0.0F,   1e-30F,   1e-42F};
    if (test_random(seed) % one_in == 0)
        return wild[test_random(seed) % (sizeof wild / sizeof *wild)];
    return (float)test_uniform(seed, -0.7, 1.3);
}

static void bind_noise(gr_canvas *c, gr_draw *draw, uint64_t *seed)
{
    static const char *const names[] = {"image", "volume", "cube"};
    uint32_t noise[1024];
    for (int i = 0; i < 1024; i++)
        noise[i] = test_random(seed);
    for (gr_texture_kind kind = GR_TEXTURE_2D; kind <= GR_TEXTURE_CUBE; kind++) {
        gr_format format = test_random(seed) % 2 ? GR_FORMAT_RGBA8 : GR_FORMAT_RG16F;
        gr_texture desc = {
            NULL, kind,         format, 7, kind == GR_TEXTURE_CUBE ? 7 : 8, kind == GR_TEXTURE_3D ? 5 : 1,
            3,    .data = noise};
        gr_sampler sampler = {test_random(seed) % 2};
        sampler.mip = test_random(seed) % 3;
        for (int axis = 0; axis < 3; axis++)
            sampler.wrap[axis] = test_random(seed) % 5;
        gr_set_texture(draw, names[kind], gr_add_texture(c->frame, &desc), sampler);
    }
}

/* Blended, depth-tested and textured primitives of all kinds and sizes. */
static gr_canvas random_canvas(uint64_t seed, uint32_t wild_one_in)
{
    static const gr_format colors[] = {GR_FORMAT_RGBA16F, GR_FORMAT_RGBA32F, GR_FORMAT_RGBA8_SRGB};
    /* Without depth, threads share the strips of a tile. */
    gr_format depth = seed < 12 ? GR_FORMAT_D16 + seed / 2 % 4 : GR_FORMAT_NONE;
    gr_canvas c = gr_canvas_create(139, 83, seed % 4 == 3 ? 4 : 1, colors[seed % 3], depth);
    for (uint32_t d = 0; d < 8; d++) {
        canvas_vertex vertices[180];
        for (int v = 0; v < 180; v++)
            for (int k = 0; k < 4; k++) {
                float number = wild_number(&seed, wild_one_in);
                bool close = v % 3 && v > 20; /* most triangles are small */
                vertices[v].position[k] = close ? vertices[v - 1].position[k] + number * 0.05F : number;
                vertices[v].value[k] = wild_number(&seed, wild_one_in);
            }
        gr_blend_equation over = {GR_BLEND_ADD, GR_FACTOR_SRC_ALPHA, GR_FACTOR_INV_SRC_ALPHA};
        gr_state state = {d < 6 ? GR_TRIANGLES : d - 5, .depth = {GR_COMPARE_LESS_EQUAL, d % 2, d % 3 == 0},
                          .bias = {(float)d, (float)(d % 2)}, .color = {{d > 1, over, over}}};
        if (!depth)
            state = (gr_state){state.primitive, .color = {state.color[0]},
                               .scissor = {true, (int)d, 5 * (int)d, 130, 31}};
        gr_draw *draw = gr_canvas_draw(&c, d % 4 < 2 ? &gr_shader_probe_textures : &gr_shader_probe_value,
                                       state, vertices, 180);
        if (d % 4 < 2)
            bind_noise(&c, draw, &seed);
    }
    return c;
}

/* A hash of every sample of both targets. */
static uint64_t render(gr_context *ctx, uint64_t seed, uint32_t wild_one_in)
{
    gr_canvas c = random_canvas(seed, wild_one_in);
    gr_canvas_run(&c, ctx);
    uint64_t hash = 0;
    for (int image = 0; image < 2 * c.color->samples; image += c.depth ? 1 : 2) {
        canvas_texel *texels = gr_canvas_read(&c, (gr_view){image % 2 ? c.depth : c.color}, image / 2);
        for (int i = 0; i < 2 * c.width * c.height; i++) {
            uint64_t bits;
            memcpy(&bits, (const char *)texels + 8 * i, sizeof bits);
            hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15U;
        }
    }
    gr_canvas_destroy(&c);
    return hash;
}

static void check_alike_everywhere(uint32_t wild_one_in)
{
    enum { SEEDS = 18 };
    static const gr_context_desc setups[] = {{1}, {2}, {7}, {64}, {2, "baseline"}, {2, "avx2"}};
    uint64_t expected[SEEDS];
    for (size_t i = 0; i < sizeof setups / sizeof *setups; i++) {
        gr_error err;
        gr_context *ctx = gr_context_create(&setups[i], &err);
        CHECK_OK(ctx || (i > 4 && err.code == GR_ERROR_UNSUPPORTED), err);
        for (uint64_t seed = 0; ctx && seed < SEEDS; seed++) {
            uint64_t hash = render(ctx, seed, wild_one_in);
            if (i == 0)
                expected[seed] = hash;
            CHECK_THAT(hash == expected[seed], "seed %d differs with %d threads on %s", (int)seed,
                       setups[i].threads, gr_isa_name(gr_context_isa(ctx)));
        }
        gr_context_destroy(ctx);
    }
    CHECK(expected[0] != expected[6]);
}

TEST(bits_are_the_same_for_any_threads_and_instruction_set)
{
    check_alike_everywhere(UINT32_MAX);
}

TEST(nan_infinite_and_huge_inputs_draw_alike_everywhere)
{
    check_alike_everywhere(7);
}

static void *render_on_own_context(void *hash)
{
    gr_context *ctx = gr_context_create(&(gr_context_desc){2}, NULL);
    CHECK(ctx);
    for (uint64_t seed = 0; seed < 4; seed++)
        *(uint64_t *)hash += render(ctx, seed, 50);
    gr_context_destroy(ctx);
    return NULL;
}

TEST(two_threads_can_each_render_with_a_context)
{
    uint64_t hashes[3] = {0};
    pthread_t other;
    render_on_own_context(&hashes[0]);
    CHECK(pthread_create(&other, NULL, render_on_own_context, &hashes[1]) == 0);
    render_on_own_context(&hashes[2]);
    pthread_join(other, NULL);
    CHECK(hashes[1] == hashes[0] && hashes[2] == hashes[0]);
}

/* stored = source - stored is exact on small integers, and any swap of neighbours changes it.
 * Each triangle covers one known pixel, often that of the one before; a few cover them all. */
TEST(fragments_blend_in_submission_order)
{
    enum { SIDE = 72, DRAWS = 5, TRIANGLES = 12000 };
    static canvas_vertex vertices[3 * TRIANGLES];
    static float expected[SIDE * SIDE];
    gr_canvas c = gr_canvas_create(SIDE, SIDE, 1, GR_FORMAT_R32F, GR_FORMAT_NONE);
    gr_state state = {.color = {{true, {GR_BLEND_SUBTRACT, GR_FACTOR_ONE, GR_FACTOR_ONE}}}};
    uint64_t seed = 1;
    for (int draw = 0, at = 0; draw < DRAWS; draw++) {
        for (int t = 0; t < TRIANGLES; t++) {
            uint32_t roll = test_random(&seed) % 2000;
            at = roll < 400 ? (int)(test_random(&seed) % (SIDE * SIDE)) : roll < 800 ? at ^ 1 : at;
            float value = (float)(test_random(&seed) % 100);
            int x = roll ? at % SIDE : 0, y = roll ? at / SIDE : 0;
            double size = roll ? 1.3 : 3 * SIDE;
            for (int k = 0; k < 3; k++)
                vertices[3 * t + k] =
                    gr_canvas_vertex(&c, x + size * (k == 1), y + size * (k == 2), 0, value);
            for (int i = roll ? at : 0; i < (roll ? at + 1 : SIDE * SIDE); i++)
                expected[i] = value - expected[i];
        }
        gr_canvas_draw(&c, &gr_shader_probe_flat, state, vertices, 3 * TRIANGLES);
    }
    canvas_texel *stored = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    CHECK_NEAR(stored[i][0], expected[i], 0);
    gr_canvas_destroy(&c);
}
