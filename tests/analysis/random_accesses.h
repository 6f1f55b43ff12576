// Random memory traces, small enough for an oracle that goes byte by byte.
#pragma once

#include "flamewalk/profile.h"
#include "support/random.h"

#define TRACE_BASE UINT64_C(0x7f0000003f00)

enum {
    TRACE_EXTENT = 400000 // All bytes touched are within this many from the base.
};

// Clusters at about the gap that parts regions, named ranges, and some samples with no address. The
// functions are main, f, g and h.
Profile random_accesses(Random *random, size_t count);

static inline uint32_t bytes_of_row(const Profile *profile, size_t row) {
    uint32_t size = access_size(profile->samples.access[row]);
    return size > 0 ? size : 1;
}

static inline uint32_t frame_of_row(const Profile *profile, size_t row) {
    return profile->nodes[profile->samples.node[row]].frame;
}
