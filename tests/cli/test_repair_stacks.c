#include "cli/program.h"
#include "support/testing.h"

#define WHOLE "app;main;a;b;c;d 2\n"
#define CUT WHOLE "app;a;b;c;d;e;f 3\napp;b;c;d;e;f;g 4\napp;d;u;v;w;x;y 1\n"

static ProcessResult run_on(const char *folded, const char *const *arguments) {
    Path folder = scratch_create();
    Path profile = scratch_write(&folder, "app.folded", folded);
    ProcessResult result = process_run_with(arguments, (ProcessOptions){.input_path = profile.text});
    scratch_remove(&folder);
    assert_int_equal(result.status, 0);
    return result;
}

TEST(a_cut_is_reported_and_left_alone) {
    ProcessResult result = run_on(CUT, FLAMEWALK("top", "-", "--json"));
    assert_contains(
        result.errors,
        "warning: standard input: the stacks of 8 samples (80.0%) were cut at a depth limit of 6 frames");
    assert_contains(result.errors, "kernel.perf_event_max_stack");
    assert_contains(result.errors, "--repair-stacks");
    assert_contains(result.output, "\"truncated\": {\"samples\": 8, \"repaired\": 0}");
    assert_null(strstr(result.output, "[truncated]"));
    process_result_free(&result);
}

TEST(a_whole_profile_gets_no_word) {
    ProcessResult result = run_on(WHOLE, FLAMEWALK("top", "-", "--json", "--repair-stacks"));
    assert_string_equal(result.errors, "");
    assert_contains(result.output, "\"truncated\": {\"samples\": 0, \"repaired\": 0}");
    process_result_free(&result);
}

TEST(repaired_output_has_no_marks_and_is_not_cut_again) {
    ProcessResult result = run_on(CUT, FLAMEWALK("convert", "-", "--to", "folded", "--repair-stacks"));
    assert_string_equal(result.output, "app;[truncated];d;u;v;w;x;y 1\n" WHOLE
                                       "app;main;a;b;c;d;e;f 3\napp;main;a;b;c;d;e;f;g 4\n");
    assert_contains(result.errors, "repaired 7 samples (87.5% of those cut), and put 1 under [truncated]");
    ProcessResult again =
        run_on(result.output, FLAMEWALK("convert", "-", "--to", "folded", "--repair-stacks"));
    assert_string_equal(again.output, result.output);
    assert_string_equal(again.errors, "");
    process_result_free(&again);
    process_result_free(&result);
}

TEST(filters_see_the_restored_frames) {
    ProcessResult result = run_on(CUT, FLAMEWALK("top", "-", "--json", "--repair-stacks", "--focus", "main"));
    assert_contains(result.output, "\"samples\": 9,");
    assert_contains(result.output, "\"truncated\": {\"samples\": 8, \"repaired\": 7}");
    process_result_free(&result);
}

TEST(the_limit_can_be_stated) {
    ProcessResult result = run_on("a;b 1\nb;c;d 2\n", FLAMEWALK("top", "-", "--json", "--stack-limit", "3"));
    assert_contains(result.output, "\"truncated\": {\"samples\": 2, \"repaired\": 0}");
    process_result_free(&result);
    expect_failure(FLAMEWALK("top", "-", "--stack-limit", "0"), (ProcessOptions){0}, 2, "from 1 to 65536");
    expect_failure(FLAMEWALK("top", "-", "--stack-limit", "deep"), (ProcessOptions){0}, 2, "whole number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_is_reported_and_left_alone),
        cmocka_unit_test(a_whole_profile_gets_no_word),
        cmocka_unit_test(repaired_output_has_no_marks_and_is_not_cut_again),
        cmocka_unit_test(filters_see_the_restored_frames),
        cmocka_unit_test(the_limit_can_be_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
