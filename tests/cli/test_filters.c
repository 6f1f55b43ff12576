#include "cli/program.h"
#include "support/testing.h"

static ProcessResult run_on_stacks(const char *const *arguments) {
    Path folder = scratch_create();
    Path stacks =
        scratch_write(&folder, "stacks", "main;parse;lex 40\nmain;parse 30\nmain;render;lex 20\ngc 10\n");
    ProcessResult result = process_run_with(arguments, (ProcessOptions){.input_path = stacks.text});
    scratch_remove(&folder);
    return result;
}

static void expect_run(const char *const *arguments, int status, const char *output, const char *errors) {
    ProcessResult result = run_on_stacks(arguments);
    assert_string_equal(result.errors, errors);
    assert_string_equal(result.output, output);
    assert_int_equal(result.status, status);
    process_result_free(&result);
}

TEST(filters_apply_in_order_and_say_what_they_removed) {
    expect_run(FLAMEWALK("convert", "-", "--to", "folded", "--focus", "lex", "--hide", "^(render|gc)$"), 0,
               "main;parse;lex 40\n",
               "flamewalk: --focus 'lex' matched 1 function by name and removed 40.0% (40 samples)\n"
               "flamewalk: --hide '^(render|gc)$' matched 2 functions by name, as a regular expression, and "
               "removed 20.0% (20 samples)\n");
}

TEST(the_table_says_that_it_is_filtered) {
    ProcessResult result = run_on_stacks(FLAMEWALK("top", "-", "--hide", "parse"));
    assert_contains(result.output, "30 samples after filters (30.0% of the profile), 4 functions");
    assert_null(strstr(result.output, "parse"));
    process_result_free(&result);
}

TEST(json_lists_the_filters) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    ProcessResult result =
        process_run(FLAMEWALK("top", profile.text, "--json", "--focus", "module:/^tree/", "--hide", "\""));
    cJSON *report = cJSON_Parse(result.output);
    assert_json_equal(cJSON_GetObjectItem(report, "weight"), "7000");
    cJSON *filters = cJSON_GetObjectItem(report, "filters");
    assert_json_equal(cJSON_GetArrayItem(filters, 0),
                      "{'action': 'focus', 'pattern': 'module:/^tree/', 'regex': true, 'by': 'module',"
                      " 'functions': 1, 'removed_samples': 1, 'removed_weight': 500}");
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetArrayItem(filters, 1), "pattern")),
                        "\"");
    cJSON_Delete(report);
    process_result_free(&result);
    report = json_output_of(FLAMEWALK("top", profile.text, "--json"));
    assert_json_equal(cJSON_GetObjectItem(report, "filters"), "[]");
    cJSON_Delete(report);
    scratch_remove(&folder);
}

TEST(no_match_is_a_warning_and_no_samples_an_error) {
    expect_run(FLAMEWALK("convert", "-", "--to", "folded", "--hide", "x(\x1b"), 0,
               "gc 10\nmain;parse 30\nmain;parse;lex 40\nmain;render;lex 20\n",
               "flamewalk: warning: --hide 'x(\\x1b' matches no function or module\n");
    expect_run(FLAMEWALK("top", "-", "--focus", "Parse"), 1, "",
               "flamewalk: warning: --focus 'Parse' matches no function or module\n"
               "flamewalk: standard input: the filters leave no samples\n");
}

TEST(bad_filters_are_found_before_the_file_is_read) {
    expect_failure(FLAMEWALK("top", "absent", "--hide", "/[a/"), (ProcessOptions){0}, 2,
                   "--hide: /[a/ is not a regular expression: missing terminating ]");
    char pattern[257] = "";
    memset(pattern, 'a', 256);
    expect_failure(FLAMEWALK("top", "absent", "--focus", pattern), (ProcessOptions){0}, 2,
                   "at most 255 bytes");
    expect_failure(FLAMEWALK("top", "absent", "--focus", pattern + 1), (ProcessOptions){0}, 1, "cannot open");
    expect_failure(FLAMEWALK("top", "absent", "--hide=1", "--hide=2", "--hide=3", "--hide=4", "--hide=5",
                             "--hide=6", "--hide=7", "--hide=8", "--focus=9"),
                   (ProcessOptions){0}, 2, "8 times");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_apply_in_order_and_say_what_they_removed),
        cmocka_unit_test(the_table_says_that_it_is_filtered),
        cmocka_unit_test(json_lists_the_filters),
        cmocka_unit_test(no_match_is_a_warning_and_no_samples_an_error),
        cmocka_unit_test(bad_filters_are_found_before_the_file_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
