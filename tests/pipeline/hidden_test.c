/* Opaque draws skip their hidden fragments. A blend that takes just the source skips none, and must agree. */
#include "tests/pipeline/canvas.h"

enum { DRAWS = 90, MAX_TRIANGLES = 700 };

static size_t scatter_triangles(canvas_vertex *vertices, uint64_t *seed)
{
    static const double sizes[] = {0.02, 0.1, 0.5, 3};
    uint32_t kind = test_random(seed) % 4;
    size_t count = 3 * (1 + test_random(seed) % (MAX_TRIANGLES >> kind));
    for (size_t v = 0; v < count; v++) {
        float *position = vertices[v].position, w = (float)test_uniform(seed, 1, 2);
        const float *first = vertices[v - v % 3].position;
        for (int k = 0; k < 2; k++)
            position[k] =
                w * (float)(v % 3 ? (double)(first[k] / first[3]) + sizes[kind] * test_uniform(seed, -1, 1)
                                  : test_uniform(seed, -1, 1));
        position[2] = w * (float)test_uniform(seed, 0, 1);
        position[3] = w;
        for (int k = 0; k < 4; k++)
            vertices[v].value[k] = (float)test_uniform(seed, 1, 90);
    }
    return count;
}

/* Mostly opaque draws, among others that leave some of what those wrote. */
static gr_canvas draw_layers(uint64_t seed, bool blends)
{
    static const gr_shader *const shaders[] = {&gr_shader_probe_targets, &gr_shader_probe_discard,
                                               &gr_shader_probe_depth, &gr_shader_probe_fragment};
    static const gr_compare compares[] = {GR_COMPARE_LESS, GR_COMPARE_GREATER, GR_COMPARE_OFF};
    static canvas_vertex vertices[3 * MAX_TRIANGLES];
    const gr_blend_equation source = {GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_ZERO};
    gr_canvas c = gr_canvas_create(101, 70, 1, GR_FORMAT_RGBA32F, GR_FORMAT_D24S8);
    c.pass->desc.color[1].view.texture =
        gr_add_texture(c.frame, &(gr_texture){"second", GR_TEXTURE_2D, GR_FORMAT_RGBA32F, c.width, c.height});
    uint32_t odd_one_in = 6 + 20 * (uint32_t)(seed % 3);
    for (int d = 0; d < DRAWS; d++) {
        uint32_t odd = test_random(&seed) % (2 * odd_one_in);
        gr_compare compare = compares[test_random(&seed) % 7 / 3];
        gr_state state = {odd == 4 ? GR_LINES : GR_TRIANGLES, .depth = {compare, compare && odd != 5},
                          .color = {{blends, source, source}, {blends, source, source}}};
        if (odd == 6)
            state.color[0] = ADDITIVE.color[0];
        state.color[0].keep = odd == 7 ? 2 : odd == 8 ? GR_ALL_CHANNELS : 0;
        size_t count = scatter_triangles(vertices, &seed);
        gr_canvas_draw(&c, odd < 4 ? shaders[odd] : &gr_shader_probe_value, state, vertices,
                       odd == 4 ? count / 2 * 2 : count);
    }
    return c;
}

TEST(opaque_draws_leave_what_shading_every_fragment_would)
{
    for (uint64_t seed = 1; seed <= 12; seed++) {
        gr_canvas opaque = draw_layers(seed, false), blended = draw_layers(seed, true);
        for (int target = 0; target < 2; target++) {
            canvas_texel *got = gr_canvas_read(&opaque, opaque.pass->desc.color[target].view, 0);
            canvas_texel *expected = gr_canvas_read(&blended, blended.pass->desc.color[target].view, 0);
            FOR_PIXELS(opaque)
            for (int k = 0; k < 4; k++)
                CHECK_NEAR(got[i][k], expected[i][k], 0);
        }
        gr_canvas_destroy(&opaque);
        gr_canvas_destroy(&blended);
    }
}
