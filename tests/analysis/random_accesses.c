#include "random_accesses.h"

#include "base/array.h"
#include "support/access_profile.h"
#include "support/testing.h"

enum {
    CLUSTERS = 8
};

Profile random_accesses(Random *random, size_t count) {
    static const char *const stacks[] = {"main", "main;f", "main;g", "main;f;g", "main;g;f", "main;f;h", "h"};
    static const uint32_t sizes[] = {0, 1, 4, 8, 8, 8, 32, 600};
    static const char *const names[CLUSTERS] = {"a", "b", "c", "d", "e", "p", "q", "r"};
    uint64_t starts[CLUSTERS];
    NamedRange ranges[CLUSTERS];
    for (size_t i = 0; i < CLUSTERS; i++) {
        starts[i] = i == 0 ? TRACE_BASE : starts[i - 1] + 19000 + random_below(random, 8000);
        uint64_t start = starts[i] + random_below(random, 1000);
        ranges[i] = (NamedRange){start, start + 1 + random_below(random, 17000), names[i], RANGE_GLOBAL};
    }
    ListedAccess *accesses = calloc(count, sizeof *accesses);
    require(accesses);
    for (size_t i = 0; i < count; i++) {
        uint64_t step = random_below(random, 2) ? 8 : 1;
        uint64_t address = starts[random_below(random, CLUSTERS)] + step * random_below(random, 500);
        accesses[i] =
            (ListedAccess){stacks[random_below(random, COUNT_OF(stacks))],
                           i > 0 && random_below(random, 20) == 0 ? 0 : address,
                           (AccessKind)random_below(random, 4), sizes[random_below(random, COUNT_OF(sizes))]};
    }
    Profile profile = access_profile(accesses, count, ranges, random_below(random, CLUSTERS + 1));
    free(accesses);
    return profile;
}
