#include "tests/support/command.h"
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 2, HEIGHT, CHANNELS, MEAN, MOMENT_X = MEAN + 4, MOMENT_Y, NONFINITE, COLUMNS };

static void measure(double row[COLUMNS], const gr_image *image)
{
    double finite[4] = {0}, count = (double)image->width * image->height;
    const uint8_t *texel = image->texels;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, texel += gr_format_describe(image->format)->bytes) {
            float rgba[4];
            gr_decode_texels(rgba, image->format, texel, 1);
            for (int c = 0; c < 4; c++) {
                double value = isfinite(rgba[c]) ? (double)rgba[c] : 0;
                finite[c] += isfinite(rgba[c]) != 0;
                row[NONFINITE] += !isfinite(rgba[c]);
                row[MEAN + c] += value;
                row[MOMENT_X] += fabs(value) * (x + 0.5) / image->width / count;
                row[MOMENT_Y] += fabs(value) * (y + 0.5) / image->height / count;
            }
        }
    }
    for (int c = 0; c < 4; c++)
        row[MEAN + c] /= finite[c];
}

static void check_row(const char *name, const char *container, const char *numbers)
{
    gr_error err;
    gr_image image;
    gr_file_info info;
    CHECK_OK(gr_image_load(&image, &info, test_sample(name), NULL, &err), err);
    CHECK(strcmp(info.container, container) == 0);
    double actual[COLUMNS] = {[WIDTH] = image.width, [HEIGHT] = image.height, [CHANNELS] = info.channels};
    measure(actual, &image);
    gr_image_free(&image);
    for (int column = WIDTH; column < COLUMNS; column++) {
        char *end;
        double expected = strtod(numbers, &end);
        CHECK_THAT(end > numbers && fabs(actual[column] - expected) <= 1e-5 * fabs(expected) + 1e-6,
                   "%s: column %d is %.9g, not %.9g", name, column, actual[column], expected);
        numbers = end;
    }
}

TEST(every_sample_image_reads_as_other_readers_found)
{
    int images = 0;
    const char *line = test_read(test_sample("expected.tsv"), NULL);
    while ((line = strchr(line, '\n')) && *++line) {
        char name[256], container[8];
        int used = 0;
        CHECK_EQ(sscanf(line, "%255[^\t] %7s%n", name, container, &used), 2);
        if (strcmp(container, "obj") != 0) {
            check_row(name, container, line + used);
            images++;
        }
    }
    CHECK(images > 100);
}
