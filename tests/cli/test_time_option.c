#include "cli/program.h"
#include "support/testing.h"

// The small profile has samples at 0, 6, 6.5 and 7 ms.
static void expect_stacks(const Path *profile, const char *range, const char *stacks, const char *notice) {
    ProcessResult result = process_run(
        FLAMEWALK("convert", profile->text, "--to", "folded", "--weight", "samples", "--time", range));
    assert_int_equal(result.status, 0);
    assert_string_equal(result.output, stacks);
    assert_contains(result.errors, notice);
    process_result_free(&result);
}

TEST(from_is_kept_and_to_is_not) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    expect_stacks(&profile, "0.006:0.007", "(idle) 1\nmain;walk;walk 1\n",
                  "--time kept 0.006 to 0.007 s and removed 50.0% (2 samples)");
    expect_stacks(&profile, ":0.006", "main;walk 1\n", "removed 75.0%");
    expect_stacks(&profile, "0.0065000001:", "main;walk;walk 1\n", "removed 75.0%");
    expect_stacks(&profile, "0:1000", SMALL_FOLDED_SAMPLES, "removed 0%");
    expect_stacks(&profile, "5:", "", "--time 5: holds no samples; they run from 0 to 0.007 s");
    scratch_remove(&folder);
}

TEST(top_reports_on_the_range) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    ProcessResult result = process_run(FLAMEWALK("top", profile.text, "--json", "--time", "0.006:"));
    cJSON *report = cJSON_Parse(result.output);
    assert_json_equal(cJSON_GetObjectItem(report, "samples"), "3");
    assert_json_equal(cJSON_GetObjectItem(report, "time"),
                      "{'from': 0.006, 'to': null, 'removed_samples': 1, 'removed_weight': 6000}");
    cJSON_Delete(report);
    process_result_free(&result);
    result = process_run(FLAMEWALK("top", profile.text, "--time", "0.006:", "--focus", "walk"));
    assert_contains(result.output, "(from 0.006 s on) after filters (66.7% of the range)");
    process_result_free(&result);
    scratch_remove(&folder);
}

TEST(diff_takes_rates_within_the_range) {
    const char *short_run = SOURCE_DIR "/assets/demo/invoices.cpuprofile.gz";
    const char *long_run = SOURCE_DIR "/assets/demo/parcels.cpuprofile.gz";
    ProcessResult result = process_run(
        FLAMEWALK("diff", short_run, long_run, "--scale", "per-second", "--time", "1:2", "--json"));
    cJSON *report = cJSON_Parse(result.output);
    const cJSON *after =
        cJSON_GetArrayItem(cJSON_GetObjectItem(cJSON_GetObjectItem(report, "after"), "runs"), 0);
    assert_near(cJSON_GetNumberValue(cJSON_GetObjectItem(after, "factor")), 1, 0.02);
    cJSON_Delete(report);
    process_result_free(&result);
    expect_status(FLAMEWALK("diff", short_run, long_run, "--time", "10:"), 1,
                  "invoices.cpuprofile.gz: --time leaves too few samples to compare");
}

TEST(every_command_refuses_a_bad_range_and_a_profile_with_no_times) {
    Path folder = scratch_create();
    Path stacks = scratch_write(&folder, "stacks", "a 1\n");
    static const char *const commands[] = {"top", "diff", "threads", "bench", "view"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        expect_status(FLAMEWALK(commands[i], stacks.text, "--time", "1-2"), 2,
                      "--time: '1-2' is not FROM:TO");
        expect_status(FLAMEWALK(commands[i], stacks.text, "--time", "2:2"), 2, "the range '2:2' is empty");
        if (strcmp(commands[i], "view") != 0) {
            expect_status(FLAMEWALK(commands[i], stacks.text, "--time", "1:2"), 1,
                          "stacks: it has no sample times, which --time needs");
        }
    }
    scratch_remove(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(from_is_kept_and_to_is_not),
        cmocka_unit_test(top_reports_on_the_range),
        cmocka_unit_test(diff_takes_rates_within_the_range),
        cmocka_unit_test(every_command_refuses_a_bad_range_and_a_profile_with_no_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
