#include "cli/program.h"
#include "support/testing.h"

#define SAMPLES "mem.txt"

static void write_sample(FILE *file, int time, unsigned address, const char *place, const char *operation,
                         const char *function) {
    int thread = strcmp(function, "fill") == 0 ? 1 : 2;
    fprintf(file, "app %d %d.000000: 1 mem: %16x %s%16x |OP %s|LVL L1 hit\n\t1140 %s+0x1 (/app)\n\n", thread,
            time, address, place, 0x68100142U, operation, function);
}

// Thread 1 fills `left`. Then thread 2 reads half of it, and in turn a column of its neighbour `right`.
static int enter_with_samples(void **state) {
    folder_enter(state);
    FILE *file = fopen(SAMPLES, "wb");
    require(file);
    char place[64];
    for (unsigned i = 0; i < 8; i++) {
        snprintf(place, sizeof place, "left+0x%x (/app)", 8 * i);
        write_sample(file, 0, 0x404000 + 8 * i, place, "STORE", "fill");
    }
    for (unsigned i = 0; i < 4; i++) {
        snprintf(place, sizeof place, "left+0x%x (/app)", 8 * i);
        write_sample(file, 1, 0x404000 + 8 * i, place, "LOAD", "sum");
        snprintf(place, sizeof place, "right+0x%x (/app)", 256 * i);
        write_sample(file, 1, 0x405000 + 256 * i, place, "LOAD", "sum");
    }
    write_sample(file, 2, 0x7ffe0000, "[unknown] ([stack])", "LOAD", "\033evil");
    write_sample(file, 2, 0, "[unknown] ([unknown])", "N/A", "sum");
    return fclose(file);
}

TEST(neighbouring_variables_keep_their_own_strides) {
    expect_output(
        FLAMEWALK("memory", SAMPLES),
        "mem.txt: 17 accesses sampled by mem (9 loads, 8 stores) in 2 regions; 1 sample had no address\n\n"
        "   Accesses      %       Loads      Stores     Lines   Stride      %  Region\n"
        "         16  94.1%           8           8         5        8  71.4%  right, left  "
        "0x404000-0x405301 (4.75 KiB)\n"
        "          8  47.1%           0           8                  8   100%    by fill\n"
        "          8  47.1%           8           0                  8  42.9%    by sum\n"
        "         12  70.6%           4           8         1        8  90.9%    left  0x404000-0x404039 (57 "
        "B)\n"
        "          8  47.1%           0           8                  8   100%      by fill\n"
        "          4  23.5%           4           0                  8  75.0%      by sum\n"
        "          4  23.5%           4           0         4      256   100%    right  0x405000-0x405301 "
        "(769 B) by sum\n\n"
        "          1   5.9%           1           0         1        -         stack  0x7ffe0000-0x7ffe0001 "
        "(1 B) by \\x1bevil\n");
}

TEST(json_has_the_same) {
    cJSON *report = json_output_of(FLAMEWALK("memory", SAMPLES, "--json"));
    assert_json_equal(cJSON_GetObjectItem(report, "accesses"), "17");
    cJSON *region = cJSON_GetArrayItem(cJSON_GetObjectItem(report, "regions"), 0);
    assert_json_equal(
        cJSON_GetArrayItem(cJSON_GetObjectItem(region, "parts"), 1),
        "{'name': 'right', 'kind': 'global', 'start': '0x405000', 'end': '0x405301', 'accesses': 4,"
        "'loads': 4, 'stores': 0, 'stride': 256, 'stride_steps': 3, 'steps': 3, 'cache_lines': 4,"
        "'functions': [{'name': 'sum', 'module': '/app', 'accesses': 4, 'loads': 4, 'stores': 0,"
        "'stride': 256, 'stride_steps': 3, 'steps': 3}]}");
    cJSON_DeleteItemFromObject(region, "parts");
    cJSON_DeleteItemFromObject(region, "functions");
    assert_json_equal(
        region, "{'label': 'right, left', 'start': '0x404000', 'end': '0x405301', 'accesses': 16,"
                "'loads': 8, 'stores': 8, 'stride': 8, 'stride_steps': 10, 'steps': 14, 'cache_lines': 5}");
    cJSON_Delete(report);
}

static void expect_part(const char *const *arguments, const char *part) {
    ProcessResult result = process_run(arguments);
    assert_int_equal(result.status, 0);
    assert_contains(result.output, part);
    process_result_free(&result);
}

TEST(filters_apply) {
    expect_part(FLAMEWALK("memory", SAMPLES, "--focus", "fill"), "(0 loads, 8 stores) in 1 region\n");
    expect_part(FLAMEWALK("memory", SAMPLES, "--hide", "sum"), "(1 load, 8 stores) in 2 regions\n");
    expect_part(FLAMEWALK("memory", SAMPLES, "--thread", "2"), "(9 loads, 0 stores) in 2 regions;");
    expect_part(FLAMEWALK("memory", SAMPLES, "--time", "1:2"), "(8 loads, 0 stores) in 1 region\n");
    expect_part(FLAMEWALK("memory", SAMPLES, "--time", "5:"), "0 accesses sampled by mem in 0 regions\n");
    expect_part(FLAMEWALK("memory", SAMPLES, "-n", "1"), "\n1 more; --limit 0 lists all.\n");
}

TEST(kinds_that_perf_does_not_give_are_not_counted_as_none) {
    FILE *file = fopen(SAMPLES, "wb");
    require(file);
    write_sample(file, 0, 0x404000, "[unknown] ([heap])", "N/A", "fill");
    assert_int_equal(fclose(file), 0);
    expect_part(FLAMEWALK("memory", SAMPLES), "          1   100%           -           -         1");
}

TEST(both_aliasing_questions_are_answered) {
    expect_part(FLAMEWALK("memory", SAMPLES, "--range", "left"),
                "          8  66.7%           0           8  fill  0x404000-0x404039 (57 B)\n"
                "          4  33.3%           4           0  sum  0x404000-0x404019 (25 B)\n");
    expect_part(FLAMEWALK("memory", SAMPLES, "--range", "0x404020:0x405001"),
                ": 5 accesses by 2 functions\n");
    expect_part(
        FLAMEWALK("memory", SAMPLES, "--shared", "fill", "--shared", "sum"),
        "          4           8           0           4           4           0  left  0x404000-0x404019");
    cJSON *report = json_output_of(
        FLAMEWALK("memory", SAMPLES, "--shared", "fill", "--shared", "sum", "--range", "0x404008", "--json"));
    assert_json_equal(
        cJSON_GetObjectItem(report, "shared"),
        "{'first': 'fill', 'second': 'sum', 'first_bytes': 1, 'second_bytes': 1, 'bytes': 1, 'ranges':"
        "[{'label': 'left', 'start': '0x404008', 'end': '0x404009', 'bytes': 1,"
        "'first': {'accesses': 1, 'loads': 0, 'stores': 1},"
        "'second': {'accesses': 1, 'loads': 1, 'stores': 0}}]}");
    assert_json_equal(
        cJSON_GetArrayItem(cJSON_GetObjectItem(cJSON_GetObjectItem(report, "range"), "functions"), 1),
        "{'name': 'sum', 'module': '/app', 'start': '0x404008', 'end': '0x404009', 'accesses': 1,"
        "'loads': 1, 'stores': 0}");
    cJSON_Delete(report);
}

TEST(what_cannot_be_answered_says_why) {
    const ProcessOptions plain = {0};
    Path profile = write_small_profile(&(Path){"."});
    expect_failure(FLAMEWALK("memory", profile.text), plain, 1,
                   "no data addresses. Record them with `valgrind");
    expect_failure(FLAMEWALK("memory", SAMPLES, "--range", "rigth"), plain, 1, "did you mean 'right'?");
    expect_failure(FLAMEWALK("memory", SAMPLES, "--range", "0x20:0x10"), plain, 2, "rising addresses");
    expect_failure(FLAMEWALK("memory", SAMPLES, "--range", "4096"), plain, 2, "not '4096'");
    expect_failure(FLAMEWALK("memory", SAMPLES, "--shared", "sum"), plain, 2, "give --shared twice");
    expect_failure(FLAMEWALK("memory", SAMPLES, "--shared", "sum", "--shared", "zebra"), plain, 1,
                   "'zebra' matches no function");
    expect_failure(FLAMEWALK("memory", SAMPLES, "--shared", "sum", "--shared", "su"), plain, 1,
                   "'su' matches only what 'sum' does");
}

#define FOLDER_TEST(name) cmocka_unit_test_setup_teardown(name, enter_with_samples, folder_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(neighbouring_variables_keep_their_own_strides),
        FOLDER_TEST(json_has_the_same),
        FOLDER_TEST(filters_apply),
        FOLDER_TEST(kinds_that_perf_does_not_give_are_not_counted_as_none),
        FOLDER_TEST(both_aliasing_questions_are_answered),
        FOLDER_TEST(what_cannot_be_answered_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
