/* Passes that share a wave give what they would one at a time. */
#include "tests/pipeline/canvas.h"

enum { WIDTH = 200, HEIGHT = 70, IMAGES = 6, PASSES = 120 };

typedef float row[WIDTH];

static const int widths[IMAGES] = {WIDTH, WIDTH, WIDTH, 90, 90, 130};

/* Small triangles that add nothing, but end a wave within the pass. */
static void add_ballast(gr_canvas *c, uint32_t instances)
{
    canvas_vertex vertices[3] = {gr_canvas_vertex(c, 1, 1, 0, 0), gr_canvas_vertex(c, 1, 3, 0, 0),
                                 gr_canvas_vertex(c, 3, 1, 0, 0)};
    gr_canvas_draw(c, &gr_shader_probe_flat, ADDITIVE, vertices, 3)->desc.instance_count = instances;
}

static void add_step(gr_canvas *c, gr_texture *const *images, row *expected, uint64_t *seed)
{
    int to = (int)(test_random(seed) % IMAGES),
        from = (to + 1 + (int)(test_random(seed) % (IMAGES - 1))) % IMAGES;
    bool beside = test_random(seed) % 5 == 0, clear = test_random(seed) % 4 != 0;
    float value = (float)(test_random(seed) % 9);
    c->pass = gr_add_pass(c->frame, &(gr_pass_desc){.color = {{{images[to]}, clear}}});
    gr_draw *draw = gr_canvas_fill(c, beside ? &gr_shader_probe_beside : &gr_shader_probe_in_place, ADDITIVE,
                                   0, (float[4]){value});
    gr_set_texture(draw, "image", images[from], (gr_sampler){0});
    if (test_random(seed) % 30 == 0)
        add_ballast(c, 150000);
    const float *source = expected[from];
    for (int x = 0; x < widths[to]; x++) {
        float read = beside ? (x > 0 ? source[x - 1] : 0) + (x < WIDTH - 1 ? source[x + 1] : 0) : source[x];
        expected[to][x] = (clear ? 0 : expected[to][x]) + (read + value);
    }
}

TEST(each_pass_reads_what_the_passes_before_it_left)
{
    for (uint64_t round = 1; round <= 4; round++) {
        uint64_t seed = round;
        gr_canvas c = gr_canvas_create(WIDTH, HEIGHT, 1, GR_FORMAT_R32F, GR_FORMAT_NONE);
        gr_texture *images[IMAGES] = {c.color};
        row expected[IMAGES] = {0};
        for (int i = 1; i < IMAGES; i++)
            images[i] = gr_add_texture(c.frame,
                                       &(gr_texture){NULL, GR_TEXTURE_2D, GR_FORMAT_R32F, widths[i], HEIGHT});
        for (int pass = 0; pass < PASSES; pass++)
            add_step(&c, images, expected, &seed);
        gr_context *ctx = gr_context_create(&(gr_context_desc){.threads = (int)round}, NULL);
        gr_canvas_run(&c, ctx);
        for (int image = 0; image < IMAGES; image++) {
            canvas_texel *stored = gr_canvas_read(&c, (gr_view){images[image]}, 0);
            for (int i = 0; i < widths[image] * HEIGHT; i++)
                CHECK_NEAR(stored[i][0], expected[image][i % widths[image]], 0);
        }
        gr_canvas_destroy(&c);
        gr_context_destroy(ctx);
    }
}

TEST(a_shader_says_which_textures_it_reads_only_in_place)
{
    CHECK(gr_shader_probe_in_place.textures[0].in_place);
    CHECK(!gr_shader_probe_beside.textures[0].in_place);
    CHECK(!gr_shader_probe_textures.textures[0].in_place);
    CHECK(!gr_shader_probe_vertex_texture.textures[0].in_place);
}
