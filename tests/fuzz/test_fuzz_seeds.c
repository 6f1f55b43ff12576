// Keeps the seeds loadable, and gives the fuzz target a short, seeded run without libFuzzer.
#include "base/file.h"
#include "formats/load.h"
#include "fuzz/target.h"
#include "profile/builder.h"
#include "support/random.h"
#include "support/testing.h"

#include <glob.h>

TEST(every_seed_loads_and_survives_damage) {
    glob_t seeds;
    require(glob(SOURCE_DIR "/tests/fuzz/seeds/*", 0, NULL, &seeds) == 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        Error error;
        Profile profile;
        char *bytes;
        size_t size;
        if (!profile_load(&(ProfileSource){.path = seeds.gl_pathv[i]}, &profile, &(Warnings){0}, &error)) {
            fail_msg("%s", error.message);
        }
        profile_free(&profile);
        require(file_read(seeds.gl_pathv[i], 1 << 20, &bytes, &size, &error));
        Random random = {i};
        for (int round = 0; round < 150; round++) {
            uint32_t place = random_below(&random, (uint32_t)size);
            char original = bytes[place];
            bytes[place] = bytes[random_below(&random, (uint32_t)size)];
            LLVMFuzzerTestOneInput((const uint8_t *)bytes, round % 3 ? size : place);
            bytes[place] = original;
        }
        free(bytes);
    }
    globfree(&seeds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_loads_and_survives_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
