#define _DEFAULT_SOURCE // NOLINT: the name is glibc's, for madvise.
#include "base/memory.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    LARGE_PAGE = 2 * 1024 * 1024
};

void *memory_for_filling(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    if (memory && size >= (size_t)2 * LARGE_PAGE) {
        size_t skipped = (LARGE_PAGE - (uintptr_t)memory % LARGE_PAGE) % LARGE_PAGE;
        (void)madvise((char *)memory + skipped, (size - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
    }
#else
    (void)size;
#endif
    return memory;
}
