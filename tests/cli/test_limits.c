// The real program with 1 GiB of address space, which the sanitizers cannot run in.
#include "cli/program.h"
#include "support/testing.h"

#include <unistd.h>

#define RECORDED SOURCE_DIR "/../shared/corpus/recorded/"

// `producer` is a shell command that writes the input. Many of them never end.
static ProcessResult run_capped(const char *producer, const char *command) {
    char script[1024];
    snprintf(script, sizeof script, "{ %s; } 2>/dev/null | (ulimit -v 1048576; exec \"$0\" %s)", producer,
             command);
    return process_run(ARGUMENTS("sh", "-c", script, FLAMEWALK_PROGRAM));
}

static void expect_limit(const char *producer, const char *limit) {
    ProcessResult result = run_capped(producer, "top -");
    assert_contains(result.errors, limit);
    assert_int_equal(result.status, 1);
    process_result_free(&result);
}

#define ENDLESS(text) "yes '" text "' | tr -d '\\n'"
#define TIMES(count, text) "yes '" text "' | head -n " #count " | tr -d '\\n'"
#define PERF_HEADER "echo 'app 1 1.0: 1 cycles:'; "

TEST(an_endless_line_is_refused) {
    expect_limit(ENDLESS("a") " | gzip -1", "limit of 64 MiB");
    expect_limit("{ echo 'a;b 1'; " ENDLESS("a;") "; } | gzip -1", "limit of");
    expect_limit(PERF_HEADER "printf '\\t1 f (m)\\n\\t1 '; " ENDLESS("a"), "limit of");
    expect_limit("printf '{\"a\": \"'; " ENDLESS("a") " | gzip -1 | gzip -d", "limit of 64 MiB");
}

TEST(endless_nesting_is_refused) {
    expect_limit(ENDLESS("{\"a\":"), "limit of 140,000 levels");
    expect_limit("printf '[{\"args\":'; " ENDLESS("["), "limit of 140,000 levels");
    expect_limit("printf '{\"head\":'; " ENDLESS("{\"children\":["), "limit of 65,536 frames");
}

TEST(a_stack_of_200000_frames_is_refused) {
    expect_limit(TIMES(200000, "f;") "; echo 'g 1'", "limit of 65,536 frames");
    expect_limit(PERF_HEADER "yes '\t1 f (m)' | head -n 200000", "limit of 65,536 frames");
    expect_limit("printf '{\"samples\":[1],\"nodes\":[{\"id\":0}'; seq 200000 | "
                 "awk '{ printf \",{\\\"id\\\":%d,\\\"parent\\\":%d}\", $1, $1 - 1 }'; echo ']}'",
                 "limit of 65,536 frames");
}

TEST(a_name_of_two_mebibytes_is_refused) {
    expect_limit(TIMES(262144, "abcdefgh") "; echo ' 1'", "limit of 1 MiB");
}

static void expect_success(const char *producer, const char *command) {
    ProcessResult result = run_capped(producer, command);
    assert_int_equal(result.status, 0);
    process_result_free(&result);
}

TEST(ordinary_files_load) {
    expect_success("cat '" SOURCE_DIR "/assets/demo/site-builder.cpuprofile.gz'",
                   "convert - --to speedscope");
}

TEST(large_recordings_load) {
    if (access(RECORDED, R_OK) != 0) {
        skip();
    }
    expect_success("cat '" RECORDED "tsc.cpuprofile.gz'", "convert - --to cpuprofile -o /dev/null");
    expect_success("cat '" RECORDED "'linux-*.perf.gz", "top -");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_line_is_refused),
        cmocka_unit_test(endless_nesting_is_refused),
        cmocka_unit_test(a_stack_of_200000_frames_is_refused),
        cmocka_unit_test(a_name_of_two_mebibytes_is_refused),
        cmocka_unit_test(ordinary_files_load),
        cmocka_unit_test(large_recordings_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
