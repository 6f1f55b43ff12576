// UTF-16, in files and in JSON escapes, writes a character past U+FFFF as a pair of surrogates.
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool is_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit < 0xE000;
}

static inline bool is_surrogate_pair(uint32_t first, uint32_t second) {
    return first >= 0xD800 && first < 0xDC00 && second >= 0xDC00 && second < 0xE000;
}

static inline uint32_t join_surrogates(uint32_t first, uint32_t second) {
    return 0x10000 + ((first - 0xD800) << 10 | (second - 0xDC00));
}
