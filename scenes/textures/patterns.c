/* The built-in textures. Each is painted in sRGB codes, from one shared square of noise that it
 * reads at whole texels and whole multiples of its frequency, which is fast and always tiles. */
#include "scenes/core/store.h"
#include "scenes/textures/noise.h"
#include <stdlib.h>

enum { SIZE = GR_GRAIN_SIZE, STONES = 5 };

typedef struct paint {
    float red, green, blue; /* 0 to 255 */
    float height;           /* 0 to 1 */
} paint;

typedef struct canvas {
    const float *grain;
    gr_vec2 stones[STONES + 2][STONES + 2]; /* their centres, with a wrapped border */
    uint8_t colors[SIZE * SIZE][4];
    uint16_t heights[SIZE * SIZE];
} canvas;

static float grain(const canvas *c, int x, int y)
{
    return c->grain[(unsigned)y % SIZE * SIZE + (unsigned)x % SIZE];
}

/* From -0.5 to 0.5. */
static float jitter(int key)
{
    return (float)(int)(gr_hash((uint32_t)key + 1) >> 8) * 0x1p-24f - 0.5f;
}

static float least(float a, float b)
{
    return a < b ? a : b;
}

static float limit(float x, float high)
{
    return least(x > 0 ? x : 0, high);
}

static float ramp(float from, float to, float x)
{
    float t = limit((x - from) * (1 / (to - from)), 1);
    return t * t * (3 - 2 * t);
}

static paint blend(paint a, paint b, float t)
{
    return (paint){a.red + (b.red - a.red) * t, a.green + (b.green - a.green) * t,
                   a.blue + (b.blue - a.blue) * t, a.height + (b.height - a.height) * t};
}

static paint shade(paint p, float lighter, float higher)
{
    return (paint){p.red + p.red * lighter, p.green + p.green * lighter, p.blue + p.blue * lighter,
                   p.height + higher};
}

/* The distance from a texel's centre to the nearest multiple of span. */
static float to_joint(int x, int span)
{
    float offset = (float)(x % span) + 0.5f;
    return least(offset, (float)span - offset);
}

static inline paint tiles(const canvas *c, int x, int y)
{
    int tile = x / 64 + y / 64 * 4;
    float cloud = grain(c, 2 * x + 37 * tile, 2 * y + 91 * tile);
    paint face = (x / 64 + y / 64) % 2 ? (paint){186, 122, 92, 0.95f} : (paint){222, 205, 176, 0.95f};
    face = shade(face, 0.06f * cloud + 0.12f * jitter(tile), 0.02f * cloud);
    return blend((paint){112, 100, 88, 0.35f}, face, ramp(0, 2.5f, least(to_joint(x, 64), to_joint(y, 64))));
}

static inline paint bricks(const canvas *c, int x, int y)
{
    int course = y / 32, along = (x + course % 2 * 32) % SIZE, brick = along / 64 + course * 4;
    float rough = grain(c, 4 * x + 53 * brick, 4 * y + 29 * brick), stain = grain(c, x, y);
    paint face = blend((paint){148, 74, 56, 0.86f}, (paint){196, 122, 88, 0.92f}, jitter(brick + 40) + 0.5f);
    face = shade(face, 0.09f * rough + 0.08f * stain, 0.05f * rough);
    float edge = least(to_joint(along, 64), to_joint(y, 32)) + 0.8f * rough;
    paint mortar = shade((paint){176, 166, 150, 0.15f}, 0.1f * rough, 0.05f * rough);
    paint result = blend(mortar, face, ramp(1, 3, edge));
    result.height = blend(mortar, face, ramp(1, 5, edge)).height;
    return result;
}

static inline paint wood(const canvas *c, int x, int y)
{
    int plank = y / 64, along = (x + plank * 101) % SIZE;
    float drift = grain(c, along / 4 + 61 * plank, y) + grain(c, (along + 2) / 4 + 61 * plank, y);
    float rings = (float)y * 0.11f + 1.1f * drift + 8;
    float ring = fabsf(rings - (float)(int)rings - 0.5f) * 2, fibre = grain(c, x, 13 * y);
    paint face = blend((paint){188, 138, 88, 0.95f}, (paint){150, 100, 60, 0.9f}, ring * ring);
    face = shade(face, 0.07f * fibre + 0.2f * jitter(plank + 7), 0.02f * fibre);
    return blend((paint){62, 40, 26, 0.4f}, face,
                 ramp(-0.5f, 2, least(to_joint(along, SIZE), to_joint(y, 64))));
}

static inline paint marble(const canvas *c, int x, int y)
{
    float wave = (float)(2 * x + y) / SIZE + 0.5f * grain(c, x, y) + 8;
    float vein = fabsf(wave - (float)(int)wave - 0.5f), cloud = grain(c, y + 90, x + 40);
    paint body =
        blend((paint){208, 204, 202, 1}, (paint){240, 236, 228, 1}, ramp(-0.1f, 0.35f, vein + 0.1f * cloud));
    return blend((paint){160, 156, 160, 0.97f}, body, ramp(-0.05f, 0.06f, vein + 0.02f * cloud));
}

static inline paint stone(const canvas *c, int x, int y)
{
    int column = x * STONES / SIZE, row = y * STONES / SIZE, nearest = 0;
    float wobble = grain(c, 2 * y, 2 * x), rough = grain(c, 3 * x, 3 * y);
    float first = 1e9f, second = 1e9f; /* squared distances */
    for (int j = row; j < row + 3; j++)
        for (int i = column; i < column + 3; i++) {
            float dx = c->stones[j][i].x - (float)x, dy = c->stones[j][i].y - (float)y,
                  square = dx * dx + dy * dy;
            second = least(second, square > first ? square : first);
            nearest = square < first ? j * 8 + i : nearest;
            first = least(first, square);
        }
    int key = nearest / 8 % STONES * STONES + nearest % 8 % STONES;
    float edge = sqrtf(second) - sqrtf(first) + 1.8f * wobble;
    paint face = blend((paint){150, 150, 152, 0.8f}, (paint){186, 172, 150, 0.9f}, jitter(key + 70) + 0.5f);
    face = shade(face, 0.07f * rough + 0.2f * jitter(key + 120), 0.03f * rough + 0.03f * wobble);
    paint gap = {84, 80, 70, 0.05f}, result = blend(gap, face, ramp(0, 6, edge));
    result.height = blend(gap, face, ramp(-3, 16, edge)).height;
    return result;
}

static inline paint plaster(const canvas *c, int x, int y)
{
    float rough = grain(c, 5 * y, 5 * x), cloud = grain(c, x + 70, y + 20);
    return shade((paint){236, 234, 230, 0.9f}, 0.04f * cloud + 0.02f * rough, 0.03f * rough + 0.03f * cloud);
}

static inline paint checker(const canvas *c, int x, int y)
{
    (void)c;
    return (2 * x / SIZE + 2 * y / SIZE) % 2 ? (paint){140, 140, 140, 0.9f} : (paint){240, 240, 240, 1};
}

static inline __attribute__((always_inline)) void fill(canvas *c, paint (*painter)(const canvas *, int, int))
{
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++) {
            paint p = painter(c, x, y);
            uint8_t *color = c->colors[y * SIZE + x];
            color[0] = (uint8_t)limit(p.red, 255);
            color[1] = (uint8_t)limit(p.green, 255);
            color[2] = (uint8_t)limit(p.blue, 255);
            color[3] = 255;
            c->heights[y * SIZE + x] = (uint16_t)(limit(p.height, 1) * 65535);
        }
}

static void scatter_stones(canvas *c)
{
    for (int j = 0; j < STONES + 2; j++)
        for (int i = 0; i < STONES + 2; i++) {
            int key = 2 * (j % STONES * STONES + i % STONES);
            c->stones[j][i] = (gr_vec2){((float)i - 0.5f + 0.75f * jitter(key)) * SIZE / STONES,
                                        ((float)j - 0.5f + 0.75f * jitter(key + 1)) * SIZE / STONES};
        }
}

static void paint_pattern(canvas *c, gr_pattern pattern)
{
    switch (pattern) {
    case GR_PATTERN_TILES:
        fill(c, tiles);
        break;
    case GR_PATTERN_BRICKS:
        fill(c, bricks);
        break;
    case GR_PATTERN_WOOD:
        fill(c, wood);
        break;
    case GR_PATTERN_MARBLE:
        fill(c, marble);
        break;
    case GR_PATTERN_STONE:
        scatter_stones(c);
        fill(c, stone);
        break;
    case GR_PATTERN_PLASTER:
        fill(c, plaster);
        break;
    default:
        fill(c, checker);
    }
}

static const struct {
    const char *name;
    float specular, power, height_scale;
} finishes[GR_PATTERN_COUNT] = {
    {"tiles", 0.3f, 48, 0.01f},   {"bricks", 0.04f, 8, 0.03f}, {"wood", 0.25f, 24, 0.01f},
    {"marble", 0.4f, 64, 0.01f},  {"stone", 0.1f, 16, 0.04f},  {"plaster", 0.03f, 8, 0.02f},
    {"checker", 0.2f, 32, 0.01f},
};

const char *gr_pattern_name(gr_pattern pattern)
{
    return pattern < GR_PATTERN_COUNT ? finishes[pattern].name : "unknown";
}

static void make_maps(gr_scene *scene, gr_pattern pattern)
{
    const char *name = gr_pattern_name(pattern);
    canvas *c = malloc(sizeof *c);
    if (!c) {
        gr_scene_fail(scene, GR_ERROR_MEMORY, "out of memory for texture \"%s\"", name);
        return;
    }
    c->grain = gr_scene_grain(scene);
    if (c->grain) {
        gr_pattern_maps *maps = &scene->store->patterns[pattern];
        paint_pattern(c, pattern);
        maps->color = gr_add_color_map(scene, name, SIZE, SIZE, (const uint8_t *)c->colors);
        maps->height =
            gr_add_height_map(scene, gr_scene_name(scene, "%s-height", name), SIZE, SIZE, c->heights);
    }
    free(c);
}

gr_material *gr_add_textured(gr_scene *scene, const char *name, gr_pattern pattern, gr_vec3 tint)
{
    gr_material *material = gr_add_material(scene, name, tint);
    if (pattern >= GR_PATTERN_COUNT) {
        gr_scene_fail(scene, GR_ERROR_ARGUMENT, "material \"%s\": there is no pattern %d", name,
                      (int)pattern);
        return material;
    }
    if (!scene->store->patterns[pattern].color)
        make_maps(scene, pattern);
    material->albedo_map = scene->store->patterns[pattern].color;
    material->height_map = scene->store->patterns[pattern].height;
    material->specular = finishes[pattern].specular;
    material->power = finishes[pattern].power;
    material->height_scale = finishes[pattern].height_scale;
    return material;
}
