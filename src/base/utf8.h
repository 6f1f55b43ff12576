#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    UTF8_MAX_BYTES = 4,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

// Reads one character from zero-ended text and steps past it. A byte that is not UTF-8 reads as U+FFFD.
uint32_t utf8_next(const char **text);
// Returns the number of bytes written.
size_t utf8_encode(uint32_t code_point, char out[UTF8_MAX_BYTES]);

static inline bool is_control_character(uint32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
}

// These would turn the rest of a line round, and its figures with it.
static inline bool is_direction_control(uint32_t character) {
    return (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}
