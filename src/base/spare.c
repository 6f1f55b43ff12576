#include "base/spare.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void spare_stock(Spare *spare, size_t size) {
    if (spare->size >= size) {
        return;
    }
    spare_free(spare);
    void *memory = spare_take(NULL, size);
    if (memory) {
        memset(memory, 1, size); // With zeros, a compiler may call calloc and touch nothing.
        *spare = (Spare){memory, size};
    }
}

void spare_free(Spare *spare) {
    free(spare->memory);
    *spare = (Spare){0};
}

void *spare_take(Spare *spare, size_t size) {
    // A much smaller need leaves the block for a larger one.
    if (!spare || !spare->memory || size <= spare->size / 2) {
        return memory_for_filling(malloc(size), size);
    }
    void *memory = size > spare->size ? realloc(spare->memory, size) : spare->memory;
    if (memory) {
        *spare = (Spare){0};
    }
    return memory;
}

void *spare_take_zeroed(Spare *spare, size_t size) {
    if (!spare) {
        return memory_for_filling(calloc(size, 1), size);
    }
    void *memory = spare_take(spare, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void spare_put(Spare *spare, void *memory, size_t size) {
    if (!spare || !memory || size <= spare->size) {
        free(memory);
        return;
    }
    free(spare->memory);
    *spare = (Spare){memory, size};
}
