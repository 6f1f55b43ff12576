#pragma once

#include <stddef.h>
#include <stdint.h>

// Borrowed memory.
typedef struct Bytes {
    const uint8_t *data;
    size_t size;
} Bytes;
