#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK_SIZE = 64 * 1024
};

typedef struct Block {
    struct Block *previous;
    size_t used, size;
    char bytes[];
} Block;

struct Arena {
    Block *newest;
};

Arena *arena_create(void) {
    return calloc(1, sizeof(Arena));
}

char *arena_copy_string(Arena *arena, const char *text, size_t length) {
    Block *block = arena->newest;
    if (!block || block->size - block->used <= length) {
        size_t size = length < BLOCK_SIZE ? BLOCK_SIZE : length + 1;
        block = malloc(sizeof(Block) + size);
        if (!block) {
            return NULL;
        }
        *block = (Block){.previous = arena->newest, .size = size};
        arena->newest = block;
    }
    char *copy = block->bytes + block->used;
    memcpy(copy, text, length);
    copy[length] = '\0';
    block->used += length + 1;
    return copy;
}

void arena_destroy(Arena *arena) {
    while (arena && arena->newest) {
        Block *block = arena->newest;
        arena->newest = block->previous;
        free(block);
    }
    free(arena);
}
