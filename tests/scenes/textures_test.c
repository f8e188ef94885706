#include "tests/scenes/fixtures.h"
#include <stdlib.h>

TEST(color_mips_average_light_and_not_codes)
{
    gr_scene *scene = new_scene();
    const gr_map *map = gr_add_color_map(scene, "pair", 2, 1, (uint8_t[]){0, 10, 0, 0, 255, 10, 0, 100});
    const uint8_t *mean = (const uint8_t *)map->texels + 8;
    CHECK_EQ(map->levels, 2);
    CHECK(mean[0] == 188 && mean[1] == 10 && mean[2] == 0 && mean[3] == 50);
    gr_scene_destroy(scene);
}

TEST(mips_of_odd_sizes_keep_the_mean)
{
    gr_scene *scene = new_scene();
    uint16_t heights[7 * 5];
    uint64_t seed = 3;
    double sum = 0;
    for (int i = 0; i < 35; i++)
        sum += heights[i] = (uint16_t)test_random(&seed);
    const gr_map *map = gr_add_height_map(scene, "odd", 7, 5, heights);
    CHECK_EQ(map->levels, 3);
    CHECK_NEAR(((const uint16_t *)map->texels)[35 + 6], sum / 35, 1);
    gr_scene_destroy(scene);
}

/* The summed difference in green between two columns, or two rows. */
static int contrast(const gr_map *map, int a, int b, bool rows)
{
    const uint8_t *green = (const uint8_t *)map->texels + 1;
    int sum = 0, along = rows ? 4 : 4 * map->width, across = rows ? 4 * map->width : 4;
    for (int i = 0; i < map->width; i++)
        sum += abs(green[i * along + a * across] - green[i * along + b * across]);
    return sum;
}

TEST(patterns_change_no_more_across_their_border_than_inside)
{
    gr_scene *scene = new_scene();
    for (int i = 0; i < 2 * GR_PATTERN_COUNT; i++) {
        const gr_map *map = gr_add_textured(scene, "m", (gr_pattern)(i / 2), gr_rgb(1, 1, 1))->albedo_map;
        int most = 0;
        for (int k = 1; k < map->width; k++)
            most = (int)fmax(most, contrast(map, k - 1, k, i % 2));
        CHECK_THAT(contrast(map, map->width - 1, 0, i % 2) <= most, "%s has a seam", map->name);
    }
    CHECK_EQ(scene->map_count, 2 * GR_PATTERN_COUNT);
    CHECK(gr_noise(-0.75, 2.5, 4, 1) == gr_noise(3.25, 6.5, 4, 1));
    gr_scene_destroy(scene);
}
