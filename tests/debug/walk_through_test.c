/* Runs the commands of docs/debugging.md. Each line shown after one, except "...", must be printed. */
#include "tests/support/command.h"
#include <stdio.h>

static const char *next_line(const char *line)
{
    return line + strcspn(line, "\n") + 1;
}

static void check_shown_lines(const char *line, test_output output)
{
    const char *rest = output.out;
    for (; strncmp(line, "$ ", 2) != 0 && *line != '`'; line = next_line(line)) {
        char shown[512];
        line += strspn(line, " ");
        snprintf(shown, sizeof shown, "%.*s", (int)strcspn(line, "\n"), line);
        if (strcmp(shown, "...") == 0)
            continue;
        rest = strstr(rest, shown);
        CHECK_THAT(rest, "docs/debugging.md needs updating. It shows\n%s\nbut the command printed\n%s%s",
                   shown, output.out, output.err);
    }
}

/* Returns how many commands began with that word. */
static int run_commands(const char *prompt)
{
    int count = 0;
    for (const char *line = test_read("docs/debugging.md", NULL); (line = strstr(line, prompt)); count++) {
        const char *command = line + strlen("\n$ ");
        line = next_line(command);
        while (line[-2] == '\\')
            line = next_line(line);
        test_output output = test_shell("%.*s", (int)(line - command), command);
        CHECK_THAT(output.status <= 1, "%.*s%s", (int)(line - command), command, output.err);
        check_shown_lines(line--, output);
    }
    return count;
}

TEST(the_walk_through_finds_the_planted_bug)
{
    CHECK(run_commands("\n$ goldrast ") >= 8);
}

TEST(gdb_stops_in_a_shader_at_one_pixel)
{
    if (test_shell("gdb -batch -ex run --args goldrast --version | grep -q 'exited normally'").status != 0)
        test_skip("gdb is not installed, or cannot run this program");
    CHECK_EQ(run_commands("\n$ gdb "), 1);
}
