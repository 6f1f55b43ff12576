// Profiles with threads, for tests.
#pragma once

#include "flamewalk/profile.h"

// Threads that all spend the same on one stack.
typedef struct PlantedWork {
    const char *type; // Each is named this and its id.
    uint32_t first_id, thread_count;
    const char *stack; // "outer;inner". A function NAME is in "NAME.c", and "(idle)" is idle time.
    uint64_t weight;
} PlantedWork;

// One sample for each thread of each row, a millisecond apart. The rows end with one that has no type.
Profile threaded_profile(const PlantedWork *rows);
// Thread 1 is a busy "worker", 2 to 4 are middling workers, and 5 to 16 are nearly idle "io" threads.
Profile planted_groups(void);
