// A profile whose functions run when a test says.
#pragma once

#include "flamewalk/profile.h"

// "main" calls the function in one sample a millisecond, from the first time up to the second.
typedef struct Phase {
    const char *function; // "(idle)" is idle time, and has no caller.
    int64_t from_ms, to_ms;
    int64_t thread_id;
} Phase;

// One of the phases starts at 0.
Profile scheduled_profile(const Phase *phases, size_t count);
