#include "tests/dialect/invoke.h"

GR_SHADER(dialect_math);

/* The cases of dialect_math.shader. */
enum { POWERS, ANGLES, BOUNDS, CONVERSIONS, INTEGERS, PRODUCTS_AND_DERIVATIVES, ENDLESS_LOOP };
enum { GPU_NAN = 0x7fffffff, SWEEP_ROUNDS = 40 };

static invocation call = {&gr_shader_dialect_math};

static void run(int32_t which)
{
    static int32_t uniform;
    uniform = which;
    call.uniforms = &uniform;
    invoke(&call);
}

/* The four results for one pair of operands. */
static const word *of_words(int which, word x, word y)
{
    call.given[0][0] = x;
    call.given[0][1] = y;
    run(which);
    return call.result[0];
}

static const word *of(int which, float x, float y)
{
    return of_words(which, (word){x}, (word){y});
}

static const word *of_integers(int32_t i, int32_t j)
{
    return of_words(INTEGERS, (word){.i = i}, (word){.i = j});
}

typedef struct sweep {
    const char *name;
    int which, channel;
    double (*exact)(double x, double y);
    double low, high;
    bool logarithmic; /* x is 2 to a power in [low, high) */
    double most_ulps;
} sweep;

static void check_sweep(sweep s)
{
    uint64_t seed = 7;
    for (int round = 0; round < SWEEP_ROUNDS; round++) {
        for (int i = 0; i < FRAGMENTS; i++) {
            double x = test_uniform(&seed, s.low, s.high);
            call.given[i][0].f = (float)(s.logarithmic ? exp2(x) : x);
            call.given[i][1].f = (float)test_uniform(&seed, -2, 2);
        }
        run(s.which);
        for (int i = 0; i < FRAGMENTS; i++) {
            double x = (double)call.given[i][0].f, exact = s.exact(x, (double)call.given[i][1].f);
            double ulps = fabs((double)call.result[i][s.channel].f - exact) / ldexp(1, ilogb(exact) - 23);
            CHECK_THAT(exact == 0 || ulps <= s.most_ulps, "%s(%.9g) is off by %.2f ULP", s.name, x, ulps);
        }
    }
}

#define OF_X(name, value) \
    static double name(double x, double y) \
    { \
        (void)y; \
        return value; \
    }

OF_X(exact_exp2, exp2(x))
OF_X(exact_log2, log2(x))
OF_X(exact_inversesqrt, 1 / sqrt(x))
OF_X(exact_sin, sin(x))
OF_X(exact_cos, cos(x))
OF_X(exact_acos, acos(x))

TEST(built_in_functions_are_within_their_stated_error)
{
    check_sweep((sweep){"exp2", POWERS, 0, exact_exp2, -125, 127, false, 3});
    check_sweep((sweep){"exp2", POWERS, 0, exact_exp2, -1, 1, false, 3});
    check_sweep((sweep){"log2", POWERS, 1, exact_log2, -126, 127, true, 4});
    check_sweep((sweep){"log2", POWERS, 1, exact_log2, 0.5, 2, false, 4});
    check_sweep((sweep){"pow", POWERS, 2, pow, -2, 2, true, 8});
    check_sweep((sweep){"inversesqrt", POWERS, 3, exact_inversesqrt, -126, 127, true, 2});
    check_sweep((sweep){"sin", ANGLES, 0, exact_sin, -1000, 1000, false, 4});
    check_sweep((sweep){"sin", ANGLES, 0, exact_sin, -30, 2, true, 4});
    check_sweep((sweep){"cos", ANGLES, 1, exact_cos, -1000, 1000, false, 4});
    check_sweep((sweep){"cos", ANGLES, 1, exact_cos, -30, 2, true, 4});
    check_sweep((sweep){"atan", ANGLES, 2, atan2, -3, 3, false, 4});
    check_sweep((sweep){"acos", ANGLES, 3, exact_acos, -1, 1, false, 4});
}

TEST(built_in_functions_are_exact_at_their_landmarks)
{
    CHECK(of(POWERS, 8, 2)[0].f == 256 && call.result[0][1].f == 3 && call.result[0][2].f == 64);
    CHECK(of(POWERS, 0, 2)[0].f == 1 && call.result[0][1].f == -INFINITY && call.result[0][2].f == 0);
    CHECK(of(POWERS, INFINITY, 1)[0].f == INFINITY && call.result[0][1].f == INFINITY);
    CHECK(of(POWERS, -200, 1)[0].f == 0 && call.result[0][1].u == GPU_NAN);
    CHECK(of(POWERS, NAN, 1)[0].u == GPU_NAN && call.result[0][1].u == GPU_NAN);
    CHECK(of(ANGLES, 0, 0)[0].f == 0 && call.result[0][1].f == 1 && call.result[0][2].f == 0);
    CHECK(of(ANGLES, (float)M_PI_2, 0)[0].f == 1 && call.result[0][2].f == (float)M_PI_2);
    CHECK(fabsf(of(ANGLES, 1e30F, 0)[0].f) <= 1);
    CHECK_EQ(of(ANGLES, INFINITY, 0)[0].u, GPU_NAN);
}

TEST(min_and_max_ignore_nan_and_order_zeros)
{
    CHECK(of(BOUNDS, NAN, 2)[0].f == 2 && call.result[0][1].f == 2 && call.result[0][2].u == 0);
    CHECK(of(BOUNDS, 3, NAN)[0].f == 3 && call.result[0][1].f == 3 && call.result[0][2].f == 1);
    CHECK(of(BOUNDS, -0.0F, 0)[0].u == 0x80000000 && call.result[0][1].u == 0 && call.result[0][2].u == 0);
    CHECK(of(BOUNDS, 0, -0.0F)[0].u == 0x80000000 && call.result[0][1].u == 0);
}

TEST(round_takes_ties_to_even)
{
    static const float cases[] = {0.5F,        1.5F,  2.5F,    -2.5F, -3.5F,
                                  0.49999997F, -0.3F, 8388609, 1e30F, INFINITY};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        CHECK_EQ(of(BOUNDS, cases[i], 0)[3].u, (word){rintf(cases[i])}.u);
}

TEST(conversions_to_integers_saturate)
{
    CHECK(of(CONVERSIONS, -2.9F, 0)[0].i == -2 && call.result[0][1].u == 0);
    CHECK(of(CONVERSIONS, 3e9F, 0)[0].i == INT32_MAX && call.result[0][1].u == 3000000000U);
    CHECK(of(CONVERSIONS, INFINITY, 0)[0].i == INT32_MAX && call.result[0][1].u == UINT32_MAX);
    CHECK(of(CONVERSIONS, -1e20F, 0)[0].i == INT32_MIN);
    CHECK(of(CONVERSIONS, NAN, 0)[0].i == 0 && call.result[0][1].u == 0);
    CHECK(of_words(CONVERSIONS, (word){.u = 0x80000081}, (word){0})[2].f == (float)0x80000081U);
}

TEST(integer_division_and_shifts_are_defined_everywhere)
{
    CHECK(of_integers(-7, 2)[0].i == -3 && call.result[0][1].i == -1 && call.result[0][3].i == -2);
    CHECK(of_integers(7, 0)[0].i == 0 && call.result[0][1].i == 0);
    CHECK(of_integers(INT32_MIN, -1)[0].i == INT32_MIN && call.result[0][1].i == 0);
    CHECK(of_integers(6, 33)[2].i == 12 && call.result[0][3].i == 3);
}

TEST(computed_nans_are_canonical_and_copies_keep_their_bits)
{
    word payload = {.u = 0xffc01234}, denormal = {.u = 5};
    CHECK(of_words(PRODUCTS_AND_DERIVATIVES, payload, (word){2})[0].u == GPU_NAN && call.result[0][1].u == 0);
    CHECK_EQ(of(PRODUCTS_AND_DERIVATIVES, INFINITY, 0)[0].u, GPU_NAN);
    CHECK_EQ(of_words(PRODUCTS_AND_DERIVATIVES, denormal, (word){1})[0].u, 0);
    CHECK_EQ(of_words(INTEGERS, payload, (word){.i = 1})[0].u, payload.u);
}

TEST(derivatives_are_fine_and_keep_denormals)
{
    uint64_t seed = 3;
    for (int i = 0; i < FRAGMENTS; i++)
        call.given[i][0].u = test_random(&seed) & (i < 256 ? 0x80ffffff : i < 512 ? 0x9fffffff : 0xbfffffff);
    run(PRODUCTS_AND_DERIVATIVES);
    for (int i = 0; i < FRAGMENTS; i++) {
        CHECK_EQ(call.result[i][2].u, (word){call.given[i | 1][0].f - call.given[i & ~1][0].f}.u);
        CHECK_EQ(call.result[i][3].u, (word){call.given[i | 2][0].f - call.given[i & ~2][0].f}.u);
    }
}

TEST(an_endless_loop_is_left_at_the_bound)
{
    memset(call.given, 0, sizeof call.given);
    CHECK(of(ENDLESS_LOOP, 1, 0)[0].f == 65536 && call.result[1][0].f == 0);
}
