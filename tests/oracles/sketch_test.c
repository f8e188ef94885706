#include "tests/support/oracle.h"

enum { WIDTH = 64, HEIGHT = 37 };
static const double CODE = 1.0 / 255;

static void add_wall(gr_scene *scene, double left, double depth)
{
    gr_mesh *quad = gr_shape_quad(scene, gr_xyz(left, -9, -depth), gr_xyz(9, -9, -depth),
                                  gr_xyz(9, 9, -depth), gr_xyz(left, 9, -depth));
    gr_add_object(scene, "wall", quad, gr_add_material(scene, "paper", gr_rgb(1, 1, 1)), gr_identity());
}

/* Linear depth is 0.2 left of the picture's middle, and 0.1 right of it. */
static void build_depth_step(gr_scene *scene)
{
    add_wall(scene, -9, 3);
    add_wall(scene, 0, 2);
    gr_set_camera(scene, gr_xyz(0, 0, 0), gr_xyz(0, 0, -1), 60, 1, 11);
}

/* Every row must hold this ink in the four middle columns, and none elsewhere, the border included. */
static void check_ink_profile(const char *assignments, double outer, double inner)
{
    oracle_frame *frame = oracle_render(&gr_technique_sketch, build_depth_step, WIDTH, HEIGHT, assignments);
    oracle_image final = oracle_target(frame, "final");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double from_step = fabs(i % WIDTH + 0.5 - 0.5 * WIDTH);
        double ink = from_step < 1 ? inner : from_step < 2 ? outer : 0;
        CHECK_RGB(oracle_rgb(final, i % WIDTH, i / WIDTH), ((oracle_vec){1 - ink, 1 - ink, 1 - ink}), 0,
                  ink > 0 ? CODE : 0, i % WIDTH, i / WIDTH);
    }
    oracle_free(frame);
}

TEST(sketch_inks_a_step_with_its_squared_sobel_gradient)
{
    check_ink_profile("depth-weight=1 style=no-blur", 0, 0.16);
    check_ink_profile("depth-weight=1", 0.04, 0.12);
    check_ink_profile("style=depth-only depth=d32f", 0.16, 0.48);
    check_ink_profile("style=normals-only", 0, 0);
}

static void build_cube(gr_scene *scene)
{
    gr_add_object(scene, "cube", gr_shape_box(scene, 2, 2, 2),
                  gr_add_material(scene, "paper", gr_rgb(1, 1, 1)), gr_place(0.3, 0, 0, 25, 1));
    gr_set_camera(scene, gr_xyz(2.5, 2.5, 4), gr_xyz(0, 0, 0), 45, 1, 11);
}

/* Whether all that the two 3x3 kernels reach from a pixel is one face of the cube, or background. */
static bool one_face_around(const oracle_frame *frame, int x, int y)
{
    oracle_hit hit;
    for (int i = 0; i < 9; i++)
        if (!oracle_clear_pixel(&hit, frame->world, x + i % 3 - 1, y + i / 3 - 1, 1.01, ORACLE_ALL_ROLES))
            return false;
    return true;
}

static bool edge_below(const oracle_frame *frame, int x, int y)
{
    oracle_hit here = oracle_pixel(frame->world, x, y, ORACLE_ALL_ROLES);
    oracle_hit below = oracle_pixel(frame->world, x, y + 1, ORACLE_ALL_ROLES);
    return oracle_length(oracle_sub(here.normal, below.normal)) > 0.5;
}

TEST(sketch_inks_a_cube_along_its_visible_edges_only)
{
    enum { SIZE = 90 };
    oracle_frame *frame = oracle_render(&gr_technique_sketch, build_cube, SIZE, SIZE, "style=normals-only");
    oracle_image final = oracle_target(frame, "final");
    int on_edges = 0, blank = 0;
    for (int i = 0; i < SIZE * SIZE; i++) {
        if (one_face_around(frame, i % SIZE, i / SIZE)) {
            CHECK(final.rgba[4 * i] == 1);
            blank++;
        } else if (edge_below(frame, i % SIZE, i / SIZE)) {
            CHECK(final.rgba[4 * i] < 0.5);
            on_edges++;
        }
    }
    CHECK(on_edges > 150 && blank > SIZE * SIZE / 2);
    oracle_free(frame);
}

/* A wall turned a little, so that depth changes by about a sixth of an 8-bit code per pixel. */
static void build_gentle_slope(gr_scene *scene)
{
    add_wall(scene, -9, 3);
    gr_set_camera(scene, gr_xyz(0, 0, 0), gr_xyz(0.07, 0, -1), 60, 1, 11);
}

static int inked_columns(const char *assignments)
{
    oracle_frame *frame = oracle_render(&gr_technique_sketch, build_gentle_slope, WIDTH, HEIGHT, assignments);
    oracle_image final = oracle_target(frame, "final");
    int count = 0;
    for (int x = 0; x < WIDTH; x++)
        count += oracle_texel(final, x, HEIGHT / 2)[0] < 0.9;
    oracle_free(frame);
    return count;
}

TEST(sketch_shows_contours_of_8_bit_depth)
{
    /* Depth spans 10.8 codes, and each step of 1/255 inks two columns with 16 w / 255^2 = 0.25. */
    CHECK_NEAR(inked_columns("style=no-blur depth-weight=1000 precision=unorm8"), 21.6, 2);
    CHECK_EQ(inked_columns("style=no-blur depth-weight=1000"), 0);
}
