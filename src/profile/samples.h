// The last steps in making a profile, which change its sample columns.
#pragma once

#include "base/error.h"
#include "flamewalk/profile.h"

// A stable sort, after which times count from the first sample.
bool samples_order_by_time(SampleColumns *samples, Error *error);

// Whether it has this id, "PROCESS/ID" or name.
bool thread_is(const ProfileThread *thread, const char *wanted);
// Keeps the threads that do. If they have no samples, the error lists the others.
bool samples_keep_thread(Profile *profile, const char *wanted, Error *error);

static inline uint64_t samples_in_row(const SampleColumns *samples, size_t row) {
    return samples->count ? samples->count[row] : 1;
}
