// Fails each allocation of a command in turn. The linker sends the program's calls through the wrappers here.
#include "cli/command.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#define SEEDS SOURCE_DIR "/tests/fuzz/seeds"

static atomic_long allocations_left = -1;

static bool should_fail(void) {
    bool fails = allocations_left-- == 0;
    errno = fails ? ENOMEM : errno;
    return fails;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses): the
// linker's names.
#define WRAP(name, parameters, arguments)                                                                    \
    void *__real_##name parameters;                                                                          \
    void *__wrap_##name parameters;                                                                          \
    void *__wrap_##name parameters {                                                                         \
        return should_fail() ? NULL : __real_##name arguments;                                               \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *pointer, size_t size), (pointer, size))
WRAP(strdup, (const char *text), (text))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)

// Returns whether the allocation that was to fail was reached.
static bool run_failing(long allocation, const char *name, char *const *words, size_t word_count,
                        Error *error) {
    const Command *command = command_find(name);
    Arguments arguments;
    *error = (Error){0};
    allocations_left = allocation;
    bool ok =
        arguments_parse(command, words, word_count, &arguments, error) && command->run(&arguments, error);
    bool was_reached = allocations_left < 0;
    allocations_left = -1;
    arguments_free(&arguments);
    if (ok) {
        error->code = ERROR_NONE;
    } else if (error->code != ERROR_OUT_OF_MEMORY || !strstr(error->message, "out of memory")) {
        fail_msg("%s %s, allocation %ld: %s", name, words[0], allocation, error->message);
    }
    return was_reached;
}

// A cache or a second thread may do without its memory, but then the result must be the same.
static void check_convert(char *input, char *format) {
    Path folder = scratch_create();
    Path output = scratch_path(&folder, "out");
    char *words[] = {input, "--to", format, "-o", output.text};
    Error error;
    run_failing(-1, "convert", words, 5, &error);
    char *expected = scratch_read(&output);
    long failures = 0;
    for (long allocation = 0; remove(output.text), run_failing(allocation, "convert", words, 5, &error);
         allocation++) {
        failures += error.code != ERROR_NONE;
        assert_int_equal(scratch_count_files(&folder), error.code == ERROR_NONE);
        if (error.code == ERROR_NONE) {
            char *written = scratch_read(&output);
            assert_string_equal(written, expected);
            free(written);
        }
    }
    assert_true(failures > 10);
    free(expected);
    scratch_remove(&folder);
}

static void check_seed(void *count, const char *path) {
    char *formats[] = {"folded", "cpuprofile", "speedscope"};
    for (size_t i = 0; i < 3; i++) {
        check_convert((char *)path, formats[i]);
    }
    ++*(size_t *)count;
}

TEST(every_reader_and_writer_reports_it_and_leaves_no_file) {
    size_t seed_count = 0;
    folder_visit(SEEDS, check_seed, &seed_count);
    assert_true(seed_count >= 7);
}

TEST(top_reports_it) {
    char *words[] = {SEEDS "/perf-two-events.txt", "--thread", "12"};
    Error error;
    long failures = 0;
    for (long allocation = 0; run_failing(allocation, "top", words, 3, &error); allocation++) {
        failures += error.code != ERROR_NONE;
    }
    assert_true(failures > 10);
}

TEST(diff_reports_it) {
    Path folder = scratch_create();
    Path two_counts = scratch_write(&folder, "two",
                                    "m;JS:*f /a.js:1:2 1 90\nm;JS:*f /a.js:7:2 5 0\n"
                                    "m;perf_ctx_enable;x86_pmu_enable.cold 3 3\n");
    char *words[] = {two_counts.text, "--limit", "1"};
    Error error;
    long failures = 0;
    for (long allocation = 0; run_failing(allocation, "diff", words, 3, &error); allocation++) {
        failures += error.code != ERROR_NONE;
    }
    assert_true(failures > 50);
    scratch_remove(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_and_writer_reports_it_and_leaves_no_file),
        cmocka_unit_test(top_reports_it),
        cmocka_unit_test(diff_reports_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
