/* The quick loops give the bits of the careful one, which is all that the traced variant has. */
#include "rasterizer/lanes/float_mode.h"
#include "tests/output/write_probe.h"
#include "tests/support/test.h"

/* Between 2^-27 and 2. One in `rarity` is special or negative. */
static float random_color(uint64_t *seed, uint32_t rarity)
{
    static const float specials[] = {0,        -0.0F,     1,   1e-40F, 65504, 1e9F,
                                     INFINITY, -INFINITY, NAN, -NAN,   -0.3F, -1e-9F};
    if (test_random(seed) % rarity == 0)
        return specials[test_random(seed) % 12];
    int exponent = -(int)(test_random(seed) % (test_random(seed) % 4 ? 6 : 28));
    return test_random(seed) % 32 ? (float)ldexp(test_uniform(seed, 0.5, 1.002), exponent) : 0;
}

static uint32_t random_half(uint64_t *seed, uint32_t rarity)
{
    static const uint16_t specials[] = {0, 0x8000, 0x7bff, 0x7c00, 0xfc00, 0x7c01, 0xfe00, 0xb800};
    return test_random(seed) % rarity ? test_random(seed) % 0x4800 : specials[test_random(seed) % 8];
}

static gr_color_state random_state(uint64_t *seed)
{
    static const gr_blend_equation equations[] = {
        {GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_ONE},
        {GR_BLEND_ADD, GR_FACTOR_ZERO, GR_FACTOR_ONE},
        {GR_BLEND_ADD, GR_FACTOR_SRC_ALPHA, GR_FACTOR_INV_SRC_ALPHA},
        {GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_INV_SRC_ALPHA},
        {GR_BLEND_ADD, GR_FACTOR_ONE, GR_FACTOR_SRC_ALPHA},
        {GR_BLEND_ADD, GR_FACTOR_DST_COLOR, GR_FACTOR_ZERO},
        {GR_BLEND_ADD, GR_FACTOR_ZERO, GR_FACTOR_SRC_COLOR},
        {GR_BLEND_MIN},
    };
    gr_color_state state = {test_random(seed) % 6 != 0, equations[test_random(seed) % 8]};
    state.alpha = test_random(seed) % 2 ? state.rgb : equations[test_random(seed) % 3];
    state.keep = test_random(seed) % 2 ? 0 : test_random(seed) % 4 ? GR_ALPHA : test_random(seed) & 15;
    return state;
}

TEST(quick_and_careful_writes_agree)
{
    static const gr_format formats[] = {GR_FORMAT_RGBA8_SRGB, GR_FORMAT_BGRA8_SRGB, GR_FORMAT_RGBA8,
                                        GR_FORMAT_BGRA8};
    static write_probe_runner *const runners[GR_VARIANT_COUNT] = {GR_VARIANTS(, run_write_probe)};
    static _Alignas(64) uint32_t before[2][PLANE_WORDS], expected[2][PLANE_WORDS], actual[2][PLANE_WORDS];
    int widest = (int)gr_context_isa(test_context());
    uint64_t seed = 1;
    set_float_mode(FLOAT_NEAREST);
    for (int round = 0; round < 20000; round++) {
        uint32_t rarity = round % 3 ? 1000 : 20;
        write_probe p = {round % 5 ? GR_FORMAT_RGBA16F : formats[round / 5 % 4], random_state(&seed)};
        p.live = round % 2 ? UINT64_MAX : (uint64_t)test_random(&seed) << 32 | test_random(&seed);
        for (int i = 0; i < PROBE_PIXELS; i++) {
            for (int c = 0; c < 4; c++)
                p.color[c][i] = random_color(&seed, rarity);
            for (int plane = 0; plane < 2; plane++) {
                before[plane][i] = random_half(&seed, rarity) << 16;
                before[plane][i] |= random_half(&seed, rarity);
            }
            p.quad[i / 4] = (test_random(&seed) % 8 ? i : (int)(test_random(&seed) % PROBE_PIXELS)) & ~3;
        }
        for (int run = -1; run <= widest; run++) {
            uint32_t(*tile)[PLANE_WORDS] = run < 0 ? expected : actual;
            for (int plane = 0; plane < 2; plane++)
                memcpy(tile[plane], before[plane], PROBE_PIXELS * sizeof(uint32_t));
            runners[run < 0 ? GR_VARIANT_TRACE : run](tile[0], &p);
            for (int i = 0; i < 2 * PROBE_PIXELS; i++)
                CHECK_THAT(tile[i % 2][i / 2] == expected[i % 2][i / 2],
                           "round %d, variant %d: pixel %d is %08x, not %08x", round, run, i / 2,
                           tile[i % 2][i / 2], expected[i % 2][i / 2]);
        }
    }
}
