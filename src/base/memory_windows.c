#include "base/memory.h"

// Large pages need a privilege that a user's program does not have.
void *memory_for_filling(void *memory, size_t size) {
    (void)size;
    return memory;
}
