/* replay-cases IN_DIR OUT_DIR: draws each .case file with the rasterizer and stores what it produced. */
#include "tests/hardware/replay.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int is_case(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return extension && strcmp(extension, ".case") == 0;
}

static bool make_output_folder(char *path, const char *input, gr_error *err)
{
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
    struct stat in, out;
    if ((mkdir(path, 0777) != 0 && errno != EEXIST) || stat(path, &out) != 0 || stat(input, &in) != 0)
        return gr_fail(err, GR_ERROR_IO, "%s: %s", path, strerror(errno));
    return in.st_dev != out.st_dev || in.st_ino != out.st_ino ||
           gr_fail(err, GR_ERROR_ARGUMENT, "OUT_DIR is IN_DIR, whose captures would be lost; choose another");
}

static bool replay_file(gr_context *ctx, const char *input, const char *output, const char *name)
{
    char from[2 * PATH_MAX], to[2 * PATH_MAX];
    snprintf(from, sizeof from, "%s/%s", input, name);
    snprintf(to, sizeof to, "%s/%s", output, name);
    gr_error err;
    gr_case_file file;
    gr_image outputs[CASE_TARGETS] = {0};
    bool done = gr_case_file_read(&file, from, &err) && gr_replay(outputs, ctx, &file, &err) &&
                gr_case_file_write(&file, outputs, "goldrast", to, &err);
    if (!done)
        fprintf(stderr, "replay-cases: %s: %s\n", from, err.message);
    for (int t = 0; t < CASE_TARGETS; t++)
        gr_image_free(&outputs[t]);
    gr_case_file_free(&file);
    return done;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: replay-cases IN_DIR OUT_DIR\n", stderr);
        return 2;
    }
    struct dirent **entries = NULL;
    gr_error err;
    gr_context *ctx = NULL;
    int count = scandir(argv[1], &entries, is_case, alphasort), failed = 0;
    if (count <= 0)
        gr_fail(&err, GR_ERROR_IO, "%s: %s", argv[1], count ? strerror(errno) : "it holds no .case files");
    else if (make_output_folder(argv[2], argv[1], &err))
        ctx = gr_context_create(NULL, &err);
    for (int i = 0; i < count; i++) {
        failed += !ctx || !replay_file(ctx, argv[1], argv[2], entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (!ctx) {
        fprintf(stderr, "replay-cases: %s\n", err.message);
        return 2;
    }
    printf("goldrast: %d replayed, %d failed\n", count - failed, failed);
    gr_context_destroy(ctx);
    return failed ? 2 : 0;
}
