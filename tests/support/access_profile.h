// A memory trace whose accesses a test lists.
#pragma once

#include "flamewalk/profile.h"

typedef struct ListedAccess {
    const char *stack; // As "main;sum".
    uint64_t address;
    AccessKind kind;
    uint32_t size;
} ListedAccess;

// There may be no ranges.
Profile access_profile(const ListedAccess *accesses, size_t count, const NamedRange *ranges,
                       size_t range_count);
