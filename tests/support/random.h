// Seeded numbers that are the same on every platform.
#pragma once

#include <stdint.h>

typedef struct Random {
    uint64_t state; // The seed, at first.
} Random;

uint64_t random_next(Random *random);
uint32_t random_below(Random *random, uint32_t limit);
float random_between(Random *random, float low, float high);
