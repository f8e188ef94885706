#include "tests/scenes/fixtures.h"

#define CHECK_CLOSE(ours, libm) CHECK_NEAR(ours, libm, 2e-15 * fabs(libm))

TEST(elementary_functions_agree_with_libm)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        double x = test_uniform(&seed, -100, 100), y = test_uniform(&seed, -1, 1);
        CHECK_CLOSE(gr_sin(x), sin(x));
        CHECK_CLOSE(gr_cos(x), cos(x));
        CHECK_CLOSE(gr_tan(x), tan(x));
        CHECK_CLOSE(gr_atan2(y * 100, x), atan2(y * 100, x));
        CHECK_CLOSE(gr_acos(y), acos(y));
        CHECK_CLOSE(gr_exp(x), exp(x));
        CHECK_CLOSE(gr_log(exp(x)), log(exp(x)));
        CHECK_CLOSE(gr_pow(fabs(x), y), pow(fabs(x), y));
    }
}

TEST(elementary_functions_are_defined_at_their_edges)
{
    CHECK(isnan(gr_sin(HUGE_VAL)) && fabs(gr_cos(1e300)) <= 1);
    CHECK(gr_exp(-HUGE_VAL) == 0 && isinf(gr_exp(710)) && gr_exp(0) == 1);
    CHECK(gr_log(0) == -HUGE_VAL && isnan(gr_log(-1)) && gr_log(1) == 0);
    CHECK(gr_pow(0, 2) == 0 && gr_pow(0, 0) == 1 && gr_atan2(0, 0) == 0 && gr_acos(1.5) == 0);
}

TEST(hash_begins_the_noise_volume_as_specified)
{
    static const uint32_t expected[4] = {17, 187, 214, 245};
    for (uint32_t x = 0; x < 4; x++)
        CHECK_EQ(gr_hash(x + 1) >> 24, expected[x]);
}

TEST(projections_put_near_at_depth_zero_and_far_at_one)
{
    gr_dmat4 perspective = gr_perspective(GR_PI / 2, 2, 1, 100), box = gr_orthographic(1, 3, -2, 6, 1, 11);
    CHECK_POINT(gr_transform_point(perspective, gr_xyz(2, 1, -1)), 1, 1, 0, 1e-14);
    CHECK_POINT(gr_transform_point(perspective, gr_xyz(-200, 0, -100)), -1, 0, 1, 1e-14);
    CHECK_POINT(gr_transform_point(box, gr_xyz(1, -2, -1)), -1, -1, 0, 1e-14);
    CHECK_POINT(gr_transform_point(box, gr_xyz(3, 6, -11)), 1, 1, 1, 1e-14);
    gr_dvec4 sky = gr_transform(gr_infinite_perspective(1, 1, 1, 0x1p-22), (gr_dvec4){0, 0, -1, 0});
    CHECK(sky.z / sky.w == 1 - 0x1p-22);
}

TEST(view_space_is_right_handed_and_looks_down_minus_z)
{
    gr_dmat4 view = gr_look_at(gr_xyz(5, 1, 0), gr_xyz(0, 1, 0), gr_xyz(0, 1, 0));
    CHECK_POINT(gr_transform_point(view, gr_xyz(0, 3, -1)), 1, 2, -5, 1e-14);
    CHECK_NEAR(gr_determinant(gr_look_at(gr_xyz(0, 5, 0), gr_xyz(0, 0, 0), gr_xyz(0, 1, 0))), 1, 1e-14);
    CHECK_POINT(gr_transform_point(gr_place(1, 2, 3, 90, 2), gr_xyz(0, 0, 1)), 3, 2, 3, 0);
}

TEST(inverse_undoes_any_matrix)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 100; trial++) {
        gr_dmat4 m;
        for (int i = 0; i < 16; i++)
            m.m[i / 4][i % 4] = test_uniform(&seed, -1, 1);
        gr_dmat4 product = gr_mul(m, gr_inverse(m));
        for (int i = 0; i < 16; i++)
            CHECK_NEAR(product.m[i / 4][i % 4], i % 5 == 0, 1e-10);
    }
}
