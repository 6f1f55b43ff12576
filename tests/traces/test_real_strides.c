// `flamewalk memory` on Valgrind's trace of matrix.c.
#include "base/file.h"
#include "cli/program.h"
#include "support/testing.h"

static const char trace[] = TRACES_DIR "/matrix.lackey";
static const char binary[] = TRACES_DIR "/matrix";

static double number_of(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static const char *text_in(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static const cJSON *matrix_with_stride(const cJSON *report, double stride) {
    const cJSON *found = NULL;
    const cJSON *region;
    cJSON_ArrayForEach(region, cJSON_GetObjectItem(report, "regions")) {
        if (number_of(region, "accesses") == 256 * 256 && number_of(region, "stride") == stride) {
            assert_null(found);
            found = region;
        }
    }
    require(found);
    assert_near(number_of(found, "loads"), 256 * 256, 0);
    assert_near(number_of(found, "stores"), 0, 0);
    assert_near(number_of(found, "cache_lines"), 256 * 32, 0);
    assert_int_equal(strtoull(text_in(found, "end"), NULL, 16) - strtoull(text_in(found, "start"), NULL, 16),
                     sizeof(double[256][256]));
    return found;
}

static void check_names(const cJSON *region, const char *label, const char *function) {
    assert_string_equal(text_in(region, "label"), label);
    assert_string_equal(text_in(cJSON_GetArrayItem(cJSON_GetObjectItem(region, "functions"), 0), "name"),
                        function);
}

TEST(rows_have_a_stride_of_8_and_columns_of_2048) {
    cJSON *report = json_output_of(FLAMEWALK("memory", trace, "--binary", binary, "--json"));
    check_names(matrix_with_stride(report, 8), "by_rows", "walk_rows");
    check_names(matrix_with_stride(report, 2048), "by_columns", "walk_columns");
    cJSON_Delete(report);
}

TEST(strides_need_no_symbols) {
    ProcessResult result = process_run(FLAMEWALK("memory", trace, "--json"));
    assert_int_equal(result.status, 0);
    assert_contains(result.errors, "--binary");
    cJSON *report = cJSON_Parse(result.output);
    matrix_with_stride(report, 8);
    matrix_with_stride(report, 2048);
    cJSON_Delete(report);
    process_result_free(&result);
}

TEST(a_variable_has_its_readers) {
    char *text = output_of(FLAMEWALK("memory", trace, "--binary", binary, "--range", "by_columns"),
                           (ProcessOptions){0});
    assert_contains(text, "(512 KiB): 65,536 accesses by 1 function\n");
    assert_contains(text, "65,536   100%      65,536           0  walk_columns");
    free(text);
}

TEST(two_builds_have_the_same_functions_whatever_their_files_are_called) {
    static const char renamed[] = TRACES_DIR "/renamed";
    cJSON *report =
        json_output_of(FLAMEWALK("diff", trace, trace, "--binary", binary, "--binary", renamed, "--json"));
    const cJSON *function;
    int walks = 0;
    cJSON_ArrayForEach(function, cJSON_GetObjectItem(report, "functions")) {
        assert_near(number_of(function, "total_change"), 0, 0);
        walks += strcmp(text_in(function, "name"), "walk_rows") == 0;
    }
    assert_int_equal(walks, 1);
    cJSON_Delete(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_have_a_stride_of_8_and_columns_of_2048),
        cmocka_unit_test(strides_need_no_symbols),
        cmocka_unit_test(a_variable_has_its_readers),
        cmocka_unit_test(two_builds_have_the_same_functions_whatever_their_files_are_called),
    };
    return file_exists(trace) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
