// Records with the real perf, and compares what we read with `perf report`.
#include "analysis/function_table.h"
#include "formats/load.h"
#include "profile/builder.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <time.h>

static volatile unsigned sink;

__attribute__((noinline)) static void spin_for_perf(void) {
    for (unsigned i = 0; i < 1000000; i++) {
        sink += i;
    }
}

static uint64_t number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    require(found);
    return strtoull(found + strlen(label), NULL, 10);
}

static void totals_are_those_of_perf_report(void **state) {
    const char *path = *state;
    Profile profile;
    Warnings warnings = {0};
    Error error;
    if (!profile_load(&(ProfileSource){.path = path}, &profile, &warnings, &error)) {
        fail_msg("%s", error.message);
    }
    FunctionTable table;
    require(function_table_build(&profile, (CallTreeOptions){0}, &table, &error));
    ProcessResult report = process_run(ARGUMENTS("perf", "report", "-i", path, "--stdio", "--no-children",
                                                 "-g", "none", "-F", "sample,period,sym"));
    assert_int_equal(report.status, 0);
    assert_int_equal(profile.unit, UNIT_NANOSECONDS);
    assert_int_equal(profile.total_weight, number_after(report.output, "Event count (approx.):"));
    uint64_t samples = 0;
    bool has_spin = false;
    for (char *line = strtok(report.output, "\n"); line; line = strtok(NULL, "\n")) {
        char *rest;
        uint64_t count = strtoull(line, &rest, 10);
        samples += count;
        if (strstr(line, "spin_for_perf")) {
            assert_string_equal(table.rows[0].frame->name, "spin_for_perf");
            assert_int_equal(table.rows[0].self_samples, count);
            assert_int_equal(table.rows[0].self, strtoull(rest, NULL, 10));
            has_spin = true;
        }
    }
    assert_true(has_spin);
    assert_int_equal(profile.total_samples, samples);
    process_result_free(&report);
    function_table_free(&table);
    profile_free(&profile);
}

static bool record(const char *program, const char *path, const char *chains) {
    ProcessResult result = process_run(ARGUMENTS("perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u",
                                                 "-F", "997", chains, "-o", path, program, "spin"));
    bool ok = result.status == 0;
    if (!ok) {
        printf("perf cannot record here (status %d):\n%s", result.status, result.errors);
    }
    process_result_free(&result);
    return ok;
}

int main(int count, char **arguments) {
    if (count > 1) {
        while (clock() < CLOCKS_PER_SEC / 4) {
            spin_for_perf();
        }
        _Exit(0); // The leak check is slow, and would fill the profile.
    }
    Path folder = scratch_create();
    Path chains = scratch_path(&folder, "chains.data");
    Path flat = scratch_path(&folder, "addresses.data");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(totals_are_those_of_perf_report, chains.text),
        cmocka_unit_test_prestate(totals_are_those_of_perf_report, flat.text),
    };
    int status = record(arguments[0], chains.text, "-g") && record(arguments[0], flat.text, "-d")
                     ? cmocka_run_group_tests(tests, NULL, NULL)
                     : EXIT_SKIPPED;
    scratch_remove(&folder);
    return status;
}
