/* A mesh without gaps or overlaps covers each sample exactly once. */
#include "tests/pipeline/canvas.h"

typedef struct grid {
    int side; /* in cells */
    canvas_vertex *vertices;
} grid;

static grid new_grid(gr_canvas *c, int side)
{
    grid g = {side, gr_frame_alloc(c->frame, (size_t)(side + 1) * (size_t)(side + 1), sizeof(canvas_vertex))};
    CHECK(g.vertices);
    return g;
}

/* Splits each cell along a random diagonal, with each triangle's corners in a random order. */
static void draw_grid(gr_canvas *c, grid g, uint64_t *seed)
{
    static const int splits[2][6] = {{0, 1, 3, 0, 3, 2}, {0, 1, 2, 1, 3, 2}};
    uint32_t side = (uint32_t)g.side, count = 0, *indices = gr_frame_alloc(c->frame, 6 * side * side, 4);
    CHECK(indices);
    for (uint32_t cell = 0; cell < side * side; cell++) {
        uint32_t first = cell + cell / side,
                 corners[4] = {first, first + 1, first + side + 1, first + side + 2};
        uint32_t split = test_random(seed) % 2, start = test_random(seed) % 3,
                 step = 1 + test_random(seed) % 2;
        for (uint32_t k = 0; k < 6; k++)
            indices[count++] = corners[splits[split][k / 3 * 3 + (start + k * step) % 3]];
    }
    gr_draw *draw = gr_canvas_draw(c, &gr_shader_probe_flat, ADDITIVE, g.vertices, (side + 1) * (side + 1));
    draw->desc.indices = gr_add_buffer(c->frame, &(gr_buffer){NULL, indices, count, 4});
    draw->desc.count = count;
}

static void check_covered_once(gr_canvas *c, int round)
{
    for (int sample = 0; sample < c->color->samples; sample++) {
        canvas_texel *count = gr_canvas_read(c, (gr_view){c->color}, sample);
        FOR_PIXELS(*c)
        CHECK_THAT(count[i][0] == 1, "round %d: sample %d of (%d, %d) is covered %g times", round, sample, x,
                   y, (double)count[i][0]);
    }
    gr_canvas_destroy(c);
}

/* Vertices move by under a fifth of a cell, so no cell folds. With `step`, they lie on multiples of it. */
static void cover_with_plane(int round, int width, int height, double cell_pixels, double step)
{
    uint64_t seed = (uint64_t)round;
    gr_canvas c = gr_canvas_create(width, height, 1 << round % 4, GR_FORMAT_R32F, GR_FORMAT_NONE);
    grid g = new_grid(&c, (int)(fmax(width, height) / cell_pixels) + 4);
    for (int i = 0; i < (g.side + 1) * (g.side + 1); i++) {
        int cell[2] = {i % (g.side + 1), i / (g.side + 1)};
        double at[2];
        for (int axis = 0; axis < 2; axis++) {
            at[axis] = (cell[axis] - 1 + test_uniform(&seed, -0.18, 0.18)) * cell_pixels;
            at[axis] = step > 0 ? rint(at[axis] / step) * step : at[axis];
        }
        if (cell_pixels > width && cell[0] == 1 && cell[1] == 1)
            at[0] = width * 0.4, at[1] = height * 0.6; /* so that huge triangles meet in view */
        g.vertices[i] = gr_canvas_vertex(&c, at[0], at[1], 0.5F, 1);
        float w = round % 3 && step == 0 ? (float)test_uniform(&seed, 0.1, 10) : 1;
        for (int k = 0; k < 4; k++)
            g.vertices[i].position[k] *= w;
    }
    draw_grid(&c, g, &seed);
    check_covered_once(&c, round);
}

TEST(a_random_mesh_covers_each_sample_once)
{
    for (int round = 0; round < 24; round++)
        cover_with_plane(round, 70 + 7 * round, 150 - 5 * round, 1.5 + round * round / 4.0, 0);
}

TEST(samples_on_edges_and_vertices_have_one_owner)
{
    for (int round = 0; round < 12; round++)
        cover_with_plane(round, 128, 64, 2 + round * 3, round % 4 ? 0.125 : 0.5);
}

TEST(tiny_triangles_cover_each_sample_once)
{
    for (int round = 0; round < 4; round++)
        cover_with_plane(round, 67, 33, 0.3, 0);
}

TEST(huge_triangles_cover_each_sample_once)
{
    for (int round = 0; round < 48; round++)
        cover_with_plane(round, 131, 77, ldexp(300, round / 2), 0);
}

/* Turns a about the x axis and then the y axis. Rational rotations need no trigonometry. */
static void turn(double a[3], const double tangents[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double t = tangents[axis], cosine = (1 - t * t) / (1 + t * t), sine = 2 * t / (1 + t * t),
               u = a[1 - axis];
        a[1 - axis] = cosine * u - sine * a[2];
        a[2] = sine * u + cosine * a[2];
    }
}

/* Every ray from the eye leaves a box around it once. Unturned, the box has vertices at w = 0. */
TEST(a_box_around_the_eye_covers_each_sample_once)
{
    for (int round = 0; round < 96; round++) {
        uint64_t seed = (uint64_t)round;
        gr_canvas c = gr_canvas_create(97, 70, 1 << round % 4, GR_FORMAT_R32F, GR_FORMAT_NONE);
        double tangents[2] = {0, 0}, zoom = round % 5 ? 0.3 : 0.05;
        for (int axis = 0; round >= 16 && axis < 2; axis++)
            tangents[axis] = test_uniform(&seed, -1, 1);
        for (int face = 0; face < 6; face++) {
            grid g = new_grid(&c, 1 << round / 4 % 4);
            for (int i = 0; i < (g.side + 1) * (g.side + 1); i++) {
                int column = i % (g.side + 1), row = i / (g.side + 1);
                double at[3];
                at[face % 3] = face < 3 ? 1 : -1;
                at[(face + 1) % 3] = 2.0 * column / g.side - 1;
                at[(face + 2) % 3] = 2.0 * row / g.side - 1;
                turn(at, tangents);
                float w = (float)at[2], z = w - 0.01F;
                g.vertices[i] = (canvas_vertex){{(float)(at[0] * zoom), (float)(at[1] * zoom), z, w}, {1}};
            }
            draw_grid(&c, g, &seed);
            c.pass->draws[face]->desc.state.depth.clamp = round % 3 == 0;
        }
        check_covered_once(&c, round);
    }
}

TEST(millions_of_triangles_fit_one_pass)
{
    enum { SIDE = 1024 };
    static canvas_vertex row[6 * SIDE];
    static float shifts[SIDE][2];
    gr_canvas c = gr_canvas_create(SIDE, SIDE, 1, GR_FORMAT_RGBA32F, GR_FORMAT_NONE);
    for (int x = 0; x < SIDE; x++) {
        for (int k = 0; k < 6; k++) /* the pixel's center is in the first triangle */
            row[6 * x + k] = gr_canvas_vertex(&c, x + 0.25 + ("010110"[k] - '0'), "001011"[k] - '0', 0, 0);
        shifts[x][1] = -2.0F * (float)x / SIDE;
    }
    gr_draw *draw = gr_canvas_draw(&c, &gr_shader_probe_instances, ADDITIVE, row, 6 * SIDE);
    draw->desc.instances = gr_add_buffer(c.frame, &(gr_buffer){NULL, shifts, SIDE, 8, {{"shift", 2, 0}}});
    draw->desc.instance_count = SIDE;
    canvas_texel *ids = gr_canvas_colors(&c);
    FOR_PIXELS(c)
    CHECK_THAT(ids[i][0] == (float)(6 * x) && ids[i][1] == (float)y && ids[i][2] == 1, "at (%d, %d)", x, y);
    gr_canvas_destroy(&c);
}
