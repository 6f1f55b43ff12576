// Numbers the distinct pieces of text that a reader meets, so that it parses each only once.
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "profile/hash_index.h"

typedef struct MemoKey {
    Text first, second;
    uint32_t tag;
} MemoKey;

typedef struct MemoEntry {
    const char *first, *second;
    uint32_t first_length, second_length;
    uint32_t tag;
} MemoEntry;

// Starts as all zeros. Items are numbered from 0 as they are added.
typedef struct Memo {
    HashIndex index;
    MemoEntry *entries;
    size_t capacity;
    Arena *strings;
} Memo;

// NO_ITEM if it is not there.
uint32_t memo_find(const Memo *memo, const MemoKey *key);
// Copies a key that is not there yet. NO_ITEM when memory runs out.
uint32_t memo_add(Memo *memo, const MemoKey *key);
// The copy, which never moves.
MemoKey memo_key(const Memo *memo, uint32_t item);
void memo_free(Memo *memo);
