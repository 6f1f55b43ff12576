// Real recordings, which are too large for the repository or belong to other projects.
#include "base/array.h"
#include "formats/load.h"
#include "profile/builder.h"
#include "profile/call_tree.h"
#include "support/testing.h"

#include <stdio.h>
#include <unistd.h>

#define CORPUS SOURCE_DIR "/../shared/corpus/"

typedef struct Recording {
    const char *path;
    uint64_t samples;
    uint32_t depth; // Of the deepest sampled stack; 0 leaves it unchecked.
} Recording;

static const Recording recordings[] = {
    {CORPUS "recorded/tsc.cpuprofile.gz", 70872, 457},
    {CORPUS "public/speedscope/sucrase.cpuprofile", 17138, 0},
    {CORPUS "public/speedscope/simple.cpuprofile", 29, 0},
    {CORPUS "public/speedscope/old-head.cpuprofile", 29, 0},
    {CORPUS "public/speedscope/chrome-116-trace.json", 1600, 4},
    {CORPUS "public/speedscope/chrome-70-worker.json", 3380, 14},
    {CORPUS "public/speedscope/evented.speedscope.json", 14, 3},
    {CORPUS "public/speedscope/two-sampled.speedscope.json", 10, 3},
    {CORPUS "public/speedscope/simple.pprof", 150, 12},
};

static void has_its_known_totals(void **state) {
    const Recording *recording = *state;
    Profile profile;
    Warnings warnings = {0};
    Error error;
    if (!profile_load(&(ProfileSource){.path = recording->path}, &profile, &warnings, &error)) {
        fail_msg("%s", error.message);
    }
    assert_string_equal(warnings.messages[0], "");
    CallTree tree;
    require(call_tree_build(&profile, (CallTreeOptions){0}, &tree, &error));
    assert_int_equal(tree.nodes[0].total_samples, recording->samples);
    assert_int_equal(tree.nodes[0].total, profile.total_weight);
    if (recording->depth > 0) {
        assert_int_equal(tree.row_count - 1, recording->depth);
    }
    call_tree_free(&tree);
    profile_free(&profile);
}

int main(void) {
    if (access(CORPUS, R_OK) != 0) {
        puts("There is no corpus at " CORPUS);
        return EXIT_SKIPPED;
    }
    struct CMUnitTest tests[COUNT_OF(recordings)];
    for (size_t i = 0; i < COUNT_OF(recordings); i++) {
        tests[i] = (struct CMUnitTest){
            .name = recordings[i].path + strlen(CORPUS),
            .test_func = has_its_known_totals,
            .initial_state = (void *)&recordings[i],
        };
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
