#include "tests/command/toy.h"
#include <signal.h>

#define CHECK_TEXT(actual, expected) CHECK_THAT(strcmp(actual, expected) == 0, "got:\n%s", actual)

static const char *files_under(const char *folder)
{
    return CHECK_RUN(0, "cd %s && find . -type f ! -name .goldrast-files | cut -c3- | LC_ALL=C sort | xargs",
                     folder)
        .out;
}

static float first_red(const char *name, int width, int height)
{
    gr_error err;
    gr_image image;
    float rgba[4];
    CHECK_OK(gr_image_read(&image, test_path(name), &err), err);
    CHECK(image.width == width && image.height == height);
    gr_decode_texels(rgba, image.format, image.texels, 1);
    gr_image_free(&image);
    return rgba[0];
}

TEST(render_writes_each_target_exactly_with_a_preview)
{
    CHECK_TOY(0, "render toy --size 5x3 --set gain=3.5 -o out/deep");
    const char *files = files_under("out/deep/toy");
    CHECK_TEXT(files, "final.png light.dds preview/light.png preview/table.png table.dds\n");
    CHECK(first_red("out/deep/toy/light.dds", 5, 3) == 3.5f);
    CHECK(first_red("out/deep/toy/final.png", 5, 3) == 1);
    CHECK(first_red("out/deep/toy/table.dds", 2, 4) == 1.0f / 255);
}

TEST(render_names_faces_levels_and_samples_apart)
{
    CHECK_TOY(0, "render toy.* --size 4x4 -o out");
    CHECK(first_red("out/toy.cube/sky.level1.ny.dds", 2, 2) == 5);
    CHECK(first_red("out/toy.multisampled/light.sample1.dds", 4, 4) == 2);
    CHECK_RUN(0, "test ! -e out/toy && test ! -e out/index.html");
}

TEST(render_passes_shows_each_state_and_a_later_render_clears_them_away)
{
    CHECK_TOY(0, "render toy --size 4x4 --passes -o out");
    CHECK(first_red("out/toy/passes/00-start/light.dds", 4, 4) == 7);
    CHECK(first_red("out/toy/passes/01-middle--pass-/light.dds", 4, 4) == 2);
    CHECK_RUN(0, "echo mine > out/toy/passes/00-start/light.dds");
    CHECK_TOY(0, "render toy --size 4x4 -o out");
    const char *files = files_under("out/toy/passes");
    CHECK_TEXT(files, "00-start/light.dds\n");
}

TEST(render_replaces_only_its_own_files_unless_forced)
{
    CHECK_TOY(0, "render toy --size 4x4 -o out");
    CHECK_TOY(0, "render toy --size 6x6 -o out");
    CHECK_RUN(0, "echo capture > out/toy/final.png && echo notes > out/toy/notes.txt && cp -R out before");
    test_output refused = CHECK_TOY(2, "render toy --size 8x8 -o out");
    CHECK_CONTAINS(refused.err, "out/toy/final.png");
    CHECK_CONTAINS(refused.err, "--force");
    CHECK_RUN(0, "diff -r before out");
    CHECK_TOY(0, "render toy --size 8x8 -o out --force");
    CHECK(first_red("out/toy/final.png", 8, 8) == 1);
    CHECK_RUN(0, "test -f out/toy/notes.txt");
}

TEST(render_on_a_full_disk_or_an_interrupt_leaves_things_as_they_were)
{
    CHECK_TOY(0, "render toy --size 4x4 -o out");
    CHECK_RUN(0, "cp -R out before");
    toy = (toy_changes){.file_size_limit = 20000};
    CHECK_CONTAINS(CHECK_TOY(2, "render toy --size 64x64 -o out").err, "cannot write out/toy/light.dds");
    CHECK_TOY(2, "render toy --size 64x64 -o fresh");
    toy = (toy_changes){.interrupt_at_read = 3};
    CHECK_TOY(128 + SIGTERM, "render toy --size 8x8 --passes --threads 4 -o out");
    CHECK_RUN(0, "diff -r before out && test ! -e fresh");
}

TEST(render_all_leaves_a_page_whose_links_resolve_and_whose_text_is_escaped)
{
    CHECK_TOY(0, "render --all --size 4x4 -o out");
    const char *page = test_read(test_path("out/index.html"), NULL);
    CHECK_CONTAINS(page, "src=\"plain/final.png\"");
    CHECK_CONTAINS(page, "href=\"toy.cube/sky.level1.ny.dds\"");
    CHECK(!strstr(page, "<b>"));
    CHECK_RUN(0, "cd out && grep -oE '(src|href)=\"[^#\"]+' index.html | cut -d'\"' -f2 | xargs ls");
    CHECK_RUN(0, "echo mine > out/index.html");
    CHECK_TOY(2, "render --all --size 4x4 -o out");
}

TEST(shards_take_each_case_once)
{
    const char *all = CHECK_TOY(0, "list").out;
    CHECK_TEXT(all, "toy\ntoy.cube\ntoy.multisampled\nplain\n");
    const char *first = CHECK_TOY(0, "list --shard 1/3").out, *last = CHECK_TOY(0, "list --shard 3/3").out;
    CHECK_TEXT(first, "toy\nplain\n");
    CHECK_TEXT(last, "toy.multisampled\n");
    CHECK_CONTAINS(CHECK_TOY(2, "list --shard 0/3").err, "from 1 to N");
    CHECK_CONTAINS(CHECK_TOY(2, "list --shard 5/5").err, "empty");
}

TEST(list_describes_a_technique)
{
    const char *out = CHECK_TOY(0, "list toy.cube").out;
    CHECK_CONTAINS(out, "kind=simple|[cube]|multisampled");
    CHECK_CONTAINS(out, "gain=2");
    CHECK_CONTAINS(out, "sky.level1.ny");
    CHECK_CONTAINS(out, "2x4, baked");
}

TEST(mistakes_on_the_command_line_are_named_before_anything_is_written)
{
    static const char *const mistakes[][2] = {
        {"rendr toy", "did you mean \"render\""},
        {"render toy.cub -o out", "did you mean \"toy.cube\""},
        {"render toy tiy* -o out", "unknown case \"tiy*\""},
        {"render toy --set gane=1 -o out", "did you mean \"gain\""},
        {"render toy plain --set gain=1 -o out", "plain"},
        {"render toy --set gain=1 --set gain=2 -o out", "gain twice"},
        {"render toy --sise 4x4 -o out", "did you mean \"--size\""},
        {"render toy --size 4 -o out", "640x360"},
        {"render toy --size 16385x1 -o out", "16384"},
        {"render toy --size 4x4 --size 8x8 -o out", "given twice"},
        {"render toy --threads 0 -o out", "from 1 to 256"},
        {"render toy --math exact -o out", "--math does not apply"},
        {"render toy --mesh a.obj --scene b -o out", "cannot be used together"},
        {"render toy --mesh absent.obj -o out", "absent.obj"},
        {"render toy --force=yes -o out", "takes no value"},
        {"render toy --all -o out", "either name cases"},
        {"render toy -o", "needs a value"},
        {"render toy", "-o DIR is required"},
        {"list --size 4x4", "only when one case"},
        {"diff a.png", "too few"},
        {"info a.png b.png", "unexpected argument \"b.png\""},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const char *message = CHECK_TOY(2, mistakes[i][0]).err;
        CHECK_CONTAINS(message, mistakes[i][1]);
    }
    CHECK_RUN(0, "test ! -e out");
}
