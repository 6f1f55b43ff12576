// Storage for many strings that are freed together. They never move.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

// Both return NULL when memory runs out.
Arena *arena_create(void);
char *arena_copy_string(Arena *arena, const char *text, size_t length);

void arena_destroy(Arena *arena);
