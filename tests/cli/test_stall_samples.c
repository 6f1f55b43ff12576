// All input here is synthetic.
#include "cli/program.h"
#include "support/testing.h"

#define GPU_FILE SOURCE_DIR "/assets/synthetic/gpu-synthetic.folded"
#define CPU_FILE SOURCE_DIR "/assets/synthetic/cpu-synthetic.folded"

// "send" is an instruction in the first two lines, and a reason in the second and third.
#define STALLS                                                                                               \
    "run;-;a.cl_[G];blur_[G];send_[g];sbid_[g];0x10_[g] 60\n"                                                \
    "run;-;a.cl_[G];blur_[G];send_[g];send_[g];0x10_[g] 10\n"                                                \
    "run;-;a.cl_[G];blur_[G];mov_[g];send_[g];0x20_[g] 20\n"                                                 \
    "run;-;a.cl_[G];blur_[G];mov_[g];unheard_of_[g];0x20_[g] 7\n"                                            \
    "run;-;a.cl_[G];blur_[G];sync_[g];0x30_[g] 3\n"

static void expect_in_output(const char *const *arguments, const char *part) {
    ProcessResult result = process_run(arguments);
    assert_contains(result.output, part);
    process_result_free(&result);
}

TEST(top_labels_them_and_sums_the_reasons) {
    Path folder = scratch_create();
    Path file = scratch_write(&folder, "gpu", STALLS);
    expect_in_output(FLAMEWALK("top", file.text), "gpu: 100 stall samples, ");
    expect_in_output(FLAMEWALK("top", file.text), "GPU stall reasons: sbid 60.0%, send 30.0%, other 7.0%\n");
    cJSON *report = json_output_of(FLAMEWALK("top", file.text, "--json"));
    assert_json_equal(cJSON_GetObjectItem(report, "event"), "'gpu-stalls'");
    assert_json_equal(cJSON_GetObjectItem(report, "unit"), "'samples'");
    assert_json_equal(cJSON_GetObjectItem(report, "stall_reasons"), "{'sbid': 60, 'send': 30, 'other': 7}");
    cJSON_Delete(report);
    expect_in_output(FLAMEWALK("top", file.text, "--focus", "^mov"), "reasons: send 74.1%, other 25.9%\n");

    const char *cpu = CPU_FILE;
    report = json_output_of(FLAMEWALK("top", cpu, "--json"));
    assert_json_equal(cJSON_GetObjectItem(report, "event"), "''");
    assert_null(cJSON_GetObjectItem(report, "stall_reasons"));
    cJSON_Delete(report);
    scratch_remove(&folder);
}

TEST(a_file_with_both_kinds_holds_two_events) {
    Path folder = scratch_create();
    Path file = scratch_write(&folder, "both", "run;load 500\n" STALLS "run 40\n");
    expect_status(FLAMEWALK("top", file.text), 0, "left out 2 lines with no GPU frame");
    expect_in_output(FLAMEWALK("top", file.text), "both: 100 stall samples, ");
    expect_status(FLAMEWALK("top", file.text, "--event", "gpu-stalls"), 0, "");
    expect_output(FLAMEWALK("convert", file.text, "--to", "folded", "--event", "cpu"),
                  "run 40\nrun;load 500\n");
    expect_in_output(FLAMEWALK("top", file.text, "--event", "cpu"), "both: 540 samples, ");
    expect_status(FLAMEWALK("top", file.text, "--event", "cycles"), 1, "both: it has no event 'cycles'");
    scratch_remove(&folder);
}

TEST(they_are_neither_merged_nor_compared_with_cpu_samples) {
    const char *gpu = GPU_FILE;
    const char *cpu = CPU_FILE;
    expect_status(FLAMEWALK("top", "--merge", cpu, gpu), 1,
                  "measures gpu-stalls, so --merge cannot add them");
    expect_status(FLAMEWALK("diff", cpu, gpu), 1, "gpu-synthetic.folded counts GPU stall samples and");
    expect_status(FLAMEWALK("diff", gpu, cpu, "--scale", "share"), 1, "--no-compare");
}

TEST(two_gpu_runs_are_compared_or_merged) {
    Path folder = scratch_create();
    Path before = scratch_write(&folder, "before", STALLS);
    Path after =
        scratch_write(&folder, "after", STALLS "run;-;a.cl_[G];blur_[G];mov_[g];send_[g];0x20_[g] 900\n");
    expect_in_output(FLAMEWALK("diff", before.text, after.text), "after: 1,000 stall samples\n");
    expect_in_output(FLAMEWALK("diff", before.text, after.text, "--json"), "\"event\": \"gpu-stalls\"");
    // The instruction "send" and the reason "send" stay two functions.
    expect_in_output(FLAMEWALK("diff", before.text, after.text), " of 13 functions");
    expect_in_output(FLAMEWALK("top", "--merge", before.text, after.text), "1,100 stall samples");
    Path pair = scratch_write(&folder, "pair", "a;-;f_[G];mov_[g];sbid_[g] 3 5\na;g 7 7\n");
    expect_in_output(FLAMEWALK("diff", pair.text), "(before): 3 stall samples\n");
    expect_in_output(FLAMEWALK("diff", pair.text), "(after): 5 stall samples\n");
    scratch_remove(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(top_labels_them_and_sums_the_reasons),
        cmocka_unit_test(a_file_with_both_kinds_holds_two_events),
        cmocka_unit_test(they_are_neither_merged_nor_compared_with_cpu_samples),
        cmocka_unit_test(two_gpu_runs_are_compared_or_merged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
