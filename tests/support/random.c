#include "support/random.h"

// SplitMix64's constants.
uint64_t random_next(Random *random) {
    random->state += 0x9E3779B97F4A7C15U;
    uint64_t mixed = random->state;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)(random_next(random) % limit);
}

float random_between(Random *random, float low, float high) {
    return low + (high - low) * (float)(random_next(random) >> 40) / (float)(1 << 24);
}
