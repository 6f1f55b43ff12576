// Converts each file in cases/ with the real program. NAME.expected is the output for NAME.EXT; an empty one
// means that the file has no samples, which is an error.
#include "support/process.h"
#include "support/scratch.h"
#include "support/testing.h"

#define EXPECTED ".expected"

static bool converts_as_expected(const char *input) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.*s" EXPECTED, (int)(strrchr(input, '.') - input), input);
    char *expected = scratch_read(&path);
    ProcessResult result =
        process_run(ARGUMENTS(FLAMEWALK_PROGRAM, "convert", input, "--to", "folded", "--weight", "samples"));
    bool ok = strcmp(result.output, expected) == 0 &&
              (*expected ? result.status == 0 : result.status == 1 && strstr(result.errors, "no samples"));
    if (!ok) {
        print_error("%s gave status %d and\n%s%sinstead of\n%s", input, result.status, result.errors,
                    result.output, expected);
    }
    process_result_free(&result);
    free(expected);
    return ok;
}

static void count_pass(void *passed, const char *path) {
    *(size_t *)passed += strcmp(strrchr(path, '.'), EXPECTED) != 0 && converts_as_expected(path);
}

TEST(every_case_gives_its_expected_stacks) {
    const Path cases = {SOURCE_DIR "/tests/formats/cases"};
    size_t passed = 0;
    folder_visit(cases.text, count_pass, &passed);
    assert_true(passed > 0);
    assert_int_equal(2 * passed, scratch_count_files(&cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_gives_its_expected_stacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
