// Keeps the seeds loadable, and gives the fuzz target a short, seeded run without libFuzzer.
#include "base/file.h"
#include "formats/load.h"
#include "fuzz/target.h"
#include "profile/builder.h"
#include "support/random.h"
#include "support/scratch.h"
#include "support/testing.h"

static void check_seed(void *count, const char *path) {
    Error error;
    Profile profile;
    char *bytes;
    size_t size;
    if (!profile_load(&(ProfileSource){.path = path}, &profile, &(Warnings){0}, &error)) {
        fail_msg("%s", error.message);
    }
    profile_free(&profile);
    require(file_read(path, 1 << 20, &bytes, &size, &error));
    Random random = {size};
    for (int round = 0; round < 150; round++) {
        uint32_t place = random_below(&random, (uint32_t)size);
        char original = bytes[place];
        bytes[place] = bytes[random_below(&random, (uint32_t)size)];
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, round % 3 ? size : place);
        bytes[place] = original;
    }
    free(bytes);
    ++*(size_t *)count;
}

TEST(every_seed_loads_and_survives_damage) {
    size_t count = 0;
    folder_visit(SOURCE_DIR "/tests/fuzz/seeds", check_seed, &count);
    assert_true(count > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_loads_and_survives_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
