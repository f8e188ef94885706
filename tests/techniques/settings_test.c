#include "tests/support/oracle.h"
#include <stdio.h>

static const gr_technique sample = {
    .name = "sample",
    .axes = {{"blur", "", {"weighted", "plain", "off"}},
             {"shadow", "", {"on", "off"}},
             {"view", "", {"final", "depth"}, .qualified = true}},
    .parameters = {{"steps", "", GR_PARAMETER_INT, {32}, 1, 256},
                   {"scale", "", GR_PARAMETER_FLOAT, {0.05}, 0, 1},
                   {"wind", "", GR_PARAMETER_VEC3, {1, 2, 3}, -9, 9},
                   {"cast", "", GR_PARAMETER_BOOL, {1}}},
};
static const gr_technique *const table[] = {&sample, NULL};

TEST(each_other_value_of_each_axis_is_one_case)
{
    static const char *const names[] = {"sample", "sample.plain", "sample.blur-off", "sample.shadow-off",
                                        "sample.view-depth"};
    CHECK_EQ(gr_case_count(&sample), 5);
    for (int i = 0; i < 5; i++) {
        gr_case listed = gr_case_at(&sample, i), found;
        CHECK_THAT(strcmp(listed.name, names[i]) == 0, "case %d is %s", i, listed.name);
        CHECK(gr_find_case(&found, table, names[i], NULL));
        CHECK(memcmp(found.settings.choices, listed.settings.choices, sizeof listed.settings.choices) == 0);
    }
    gr_case shadowless = gr_case_at(&sample, 3);
    CHECK(gr_chosen(&shadowless.settings, "shadow", "off") &&
          gr_chosen(&shadowless.settings, "blur", "weighted"));
}

TEST(other_spellings_find_a_case_unless_ambiguous)
{
    gr_case found;
    gr_error err;
    CHECK(gr_find_case(&found, table, "Sample.blur-plain", &err) && strcmp(found.name, "sample.plain") == 0);
    CHECK(gr_find_case(&found, table, "sample.weighted", &err) && strcmp(found.name, "sample") == 0);
    CHECK(!gr_find_case(&found, table, "sample.off", &err));
    CHECK(!gr_find_case(&found, table, "sample.plian", &err));
    CHECK_CONTAINS(err.message, "did you mean \"sample.plain\"");
}

TEST(assignments_set_axes_parameters_and_depth)
{
    gr_settings settings =
        oracle_settings(&sample, 1, 1, "blur=OFF steps=7 scale=2.5e-1 wind=4,-5,6 cast=false depth=d32f");
    CHECK(gr_choice(&settings, "blur") == 2 && settings.float_depth);
    CHECK(gr_number(&settings, "steps") == 7 && gr_number(&settings, "scale") == 0.25);
    CHECK(gr_numbers(&settings, "wind")[1] == -5 && gr_number(&settings, "cast") == 0);
    CHECK(gr_settings_set(&settings, "wind=8", NULL) && gr_numbers(&settings, "wind")[2] == 8);
}

TEST(a_bad_assignment_names_its_cause_and_changes_nothing)
{
    static const char *const bad[][2] = {
        {"steps", "KEY=VALUE"},        {"=3", "KEY=VALUE"},
        {"stepz=3", "mean \"steps\""}, {"steps=", "whole number"},
        {"steps=2.5", "whole number"}, {"steps=257", "1 to 256"},
        {"scale=nan", "0 to 1"},       {"scale=0.5x", "0.5x"},
        {"scale=0,5", "a number"},     {"wind=1,2", "X,Y,Z"},
        {"wind=1,2,3,4", "X,Y,Z"},     {"wind=1,2,inf", "-9 to 9"},
        {"cast=2", "true or false"},   {"blur=plane", "mean \"plain\""},
        {"depth=d16", "d32f"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        gr_settings settings = gr_default_settings(&sample);
        gr_error err;
        CHECK_THAT(!gr_settings_set(&settings, bad[i][0], &err), "%s is accepted", bad[i][0]);
        CHECK_CONTAINS(err.message, bad[i][1]);
        CHECK(gr_number(&settings, "steps") == 32 && gr_number(&settings, "wind") == 1 &&
              settings.choices[0] == 0);
    }
}

/* The part after the dot becomes a folder's name, and --set must reach every key. */
static void check_descriptor(const gr_technique *technique)
{
    for (int i = 0; i < gr_case_count(technique); i++) {
        gr_case listed = gr_case_at(technique, i), found;
        CHECK_THAT(listed.name[strspn(listed.name, "abcdefghijklmnopqrstuvwxyz0123456789-.")] == 0, "%s",
                   listed.name);
        CHECK(gr_find_case(&found, gr_builtin_techniques(), listed.name, NULL));
        CHECK_THAT(memcmp(found.settings.choices, listed.settings.choices, sizeof found.settings.choices) ==
                       0,
                   "two cases are named %s", listed.name);
    }
    gr_settings settings = oracle_settings(technique, 1, 1, "depth=d32f");
    CHECK(settings.float_depth);
    for (int i = 0; i < gr_parameter_count(technique); i++) {
        const gr_parameter *parameter = &technique->parameters[i];
        char assignment[256];
        int used = snprintf(assignment, sizeof assignment, "%s=", parameter->name);
        gr_format_parameter(assignment + used, sizeof assignment - (size_t)used, parameter,
                            parameter->initial);
        gr_error err;
        CHECK_OK(gr_settings_set(&settings, assignment, &err), err);
    }
}

TEST(built_in_techniques_have_distinct_cases_and_defaults_in_range)
{
    CHECK(gr_builtin_techniques()[0]);
    for (const gr_technique *const *technique = gr_builtin_techniques(); *technique; technique++)
        check_descriptor(*technique);
}
