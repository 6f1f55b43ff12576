// A memory trace of a program that fills one array, copies it to another and sums half of the copy.
#pragma once

#include "flamewalk/profile.h"

enum {
    SOURCE_ADDRESS = 0x10000, // Of the globals `source` and `copy`, which hold doubles.
    COPY_ADDRESS = 0x12000,
    STACK_ADDRESS = 0x7F000000,
    ARRAY_LENGTH = 1024,
    // Where the accesses of main;copy and main;sum begin, after those of main;fill. The last of all are 16
    // modifies of the stack by main.
    FIRST_OF_COPY = ARRAY_LENGTH,
    FIRST_OF_SUM = 3 * ARRAY_LENGTH,
    FIRST_OF_MAIN = FIRST_OF_SUM + ARRAY_LENGTH / 2,
    COPYING_ACCESSES = FIRST_OF_MAIN + 16,
};

// Only the first `count` of its accesses.
Profile copying_profile(size_t count);
