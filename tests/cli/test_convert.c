#include "base/location.h"
#include "cli/program.h"
#include "support/testing.h"

#define CONVERT(...) FLAMEWALK("convert", "--to", "folded", __VA_ARGS__)

static void assert_file_holds(const Path *file, const char *expected) {
    char *text = scratch_read(file);
    assert_string_equal(text, expected);
    free(text);
}

TEST(stacks_go_to_standard_output_by_time_or_by_samples) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    expect_output(CONVERT(profile.text), SMALL_FOLDED_TIME);
    expect_output(CONVERT(profile.text, "--weight", "time", "-o", "-"), SMALL_FOLDED_TIME);
    char *output =
        output_of(CONVERT("-", "--weight", "samples"), (ProcessOptions){.input_path = profile.text});
    assert_string_equal(output, SMALL_FOLDED_SAMPLES);
    free(output);
    scratch_remove(&folder);
}

TEST(json_gives_each_stack_as_a_list) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    cJSON *report = json_output_of(CONVERT(profile.text, "--json"));
    assert_json_equal(
        report,
        "{'samples': 4, 'weight': 7500, 'unit': 'microseconds', 'event': '', 'filters': [], 'stacks': ["
        "{'stack': ['(idle)'], 'samples': 1, 'weight': 500},"
        "{'stack': ['main', 'walk'], 'samples': 1, 'weight': 6000},"
        "{'stack': ['main', 'walk', 'walk'], 'samples': 2, 'weight': 1000}]}");
    cJSON_Delete(report);
    scratch_remove(&folder);
}

TEST(the_other_formats_read_back_the_same) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    Path copy = scratch_path(&folder, "copy");
    const char *const formats[] = {"cpuprofile", "speedscope"};
    for (int i = 0; i < 2; i++) {
        expect_output(FLAMEWALK("convert", profile.text, "--to", formats[i], "--json", "-o", copy.text), "");
        expect_output(CONVERT(copy.text), SMALL_FOLDED_TIME);
        expect_output(CONVERT(copy.text, "--weight", "samples"), SMALL_FOLDED_SAMPLES);
    }
    scratch_remove(&folder);
}

TEST(folded_weights_are_in_the_files_own_unit_and_merged_threads_are_named) {
    Path folder = scratch_create();
#define THREAD "{\"unit\":\"seconds\",\"samples\":[[0]],\"weights\":[7]}"
    Path profile = scratch_write(
        &folder, "in", "{\"shared\":{\"frames\":[{\"name\":\"a\"}]},\"profiles\":[" THREAD "," THREAD "]}");
    expect_output(CONVERT(profile.text, "--thread", "2"), "a 7\n");
    ProcessResult result = process_run(CONVERT(profile.text));
    assert_string_equal(result.output, "a 14\n");
    assert_contains(result.errors, "folded stacks have no threads");
    process_result_free(&result);
    scratch_remove(&folder);
}

TEST(an_output_file_is_replaced_whole_or_not_at_all) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    Path output = scratch_write(&folder, "out.folded", "old");
    expect_failure(CONVERT("-", "-o", output.text), (ProcessOptions){0}, 1, "empty");
    assert_file_holds(&output, "old");
    expect_output(CONVERT(profile.text, "-o", output.text), "");
    assert_file_holds(&output, SMALL_FOLDED_TIME);
    assert_int_equal(scratch_count_files(&folder), 2);
    scratch_remove(&folder);
}

TEST(the_input_is_never_overwritten) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    Path alias = scratch_link(&folder, "alias", &profile);
    expect_failure(CONVERT(profile.text, "-o", alias.text), (ProcessOptions){0}, 2,
                   "would overwrite an input");
    expect_output(CONVERT(profile.text), SMALL_FOLDED_TIME);
    scratch_remove(&folder);
}

TEST(an_output_that_cannot_be_made_is_named) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    Path astray = scratch_path(&folder, "no/such.folded");
    expect_failure(CONVERT(profile.text, "-o", astray.text), (ProcessOptions){0}, 1,
                   "no/such.folded: cannot write: No such file");
    expect_failure(CONVERT(profile.text, "-o", folder.text), (ProcessOptions){0}, 1, "Is a directory");
    scratch_remove(&folder);
}

// A small result fails when it is flushed, and one larger than the stream's buffer before that.
static void expect_failed_writes(ProcessOptions options, const char *message) {
    static char large[100000];
    snprintf(large, sizeof large,
             "{\"head\":{\"id\":1,\"functionName\":\"%*s\"},\"samples\":[1,1],\"timestamps\":[1,2]}", 90000,
             "f");
    Path folder = scratch_create();
    const Path profiles[] = {write_small_profile(&folder), scratch_write(&folder, "large", large)};
    for (int i = 0; i < 2; i++) {
        expect_failure(CONVERT(profiles[i].text), options, 1, message);
        expect_failure(CONVERT(profiles[i].text, "--json"), options, 1, message);
        expect_failure(FLAMEWALK("convert", profiles[i].text, "--to", "cpuprofile"), options, 1, message);
        expect_failure(FLAMEWALK("convert", profiles[i].text, "--to", "speedscope"), options, 1, message);
        expect_failure(FLAMEWALK("top", profiles[i].text), options, 1, message);
    }
    expect_failure(FLAMEWALK("--help"), options, 1, message);
    scratch_remove(&folder);
}

TEST(a_closed_pipe_is_a_failed_write_and_not_a_signal) {
    expect_failed_writes((ProcessOptions){.output_is_closed_pipe = true},
                         "standard output: cannot write: Broken pipe");
}

TEST(a_full_disk_is_reported) {
    if (ON_WINDOWS || location_kind("/dev/full", NULL) != ENTRY_OTHER) {
        skip();
    }
    expect_failed_writes((ProcessOptions){.output_path = "/dev/full"},
                         "standard output: cannot write: No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_go_to_standard_output_by_time_or_by_samples),
        cmocka_unit_test(json_gives_each_stack_as_a_list),
        cmocka_unit_test(the_other_formats_read_back_the_same),
        cmocka_unit_test(folded_weights_are_in_the_files_own_unit_and_merged_threads_are_named),
        cmocka_unit_test(an_output_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(the_input_is_never_overwritten),
        cmocka_unit_test(an_output_that_cannot_be_made_is_named),
        cmocka_unit_test(a_closed_pipe_is_a_failed_write_and_not_a_signal),
        cmocka_unit_test(a_full_disk_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
