#include "formats/perf/perf_memo.h"

#include "base/array.h"

#include <stdlib.h>

enum {
    SHORTCUT_BITS = 15
};

static inline bool matches(const MemoEntry *entry, MemoKey key) {
    return entry->tag == key.tag && entry->first_length == key.first.length &&
           entry->second_length == key.second.length &&
           memcmp(entry->bytes, key.first.data, key.first.length) == 0 &&
           memcmp(entry->bytes + key.first.length, key.second.data, key.second.length) == 0;
}

static uint32_t hash_key(MemoKey key) {
    uint64_t hash = hash_bytes(key.tag, key.first.data, key.first.length);
    return (uint32_t)hash_bytes(hash, key.second.data, key.second.length);
}

MemoKey memo_key(const Memo *memo, uint32_t item) {
    const MemoEntry *entry = &memo->entries[item];
    return (MemoKey){{entry->bytes, entry->first_length},
                     {entry->bytes + entry->first_length, entry->second_length},
                     entry->tag};
}

static HashSlot *find_slot(const Memo *memo, MemoKey key, uint32_t hash) {
    HashSlot *slot = hash_index_find(&memo->index, hash);
    while (slot->item != NO_ITEM && !matches(&memo->entries[slot->item], key)) {
        slot = hash_index_find_next(&memo->index, slot, hash);
    }
    return slot;
}

uint32_t memo_find(const Memo *memo, MemoKey key) {
    return memo->index.count > 0 ? find_slot(memo, key, hash_key(key))->item : NO_ITEM;
}

static const char *copy_key(Memo *memo, MemoKey key) {
    size_t size = key.first.length + key.second.length;
    if (!ARRAY_RESERVE(memo->joined, memo->joined_capacity, size + 1)) {
        return NULL;
    }
    memcpy(memo->joined, key.first.data, key.first.length);
    memcpy(memo->joined + key.first.length, key.second.data, key.second.length);
    return arena_copy_string(memo->strings, memo->joined, size);
}

uint32_t memo_add(Memo *memo, MemoKey key) {
    size_t item = memo->index.count;
    if (!memo->strings) {
        memo->strings = arena_create();
    }
    if (!memo->strings || item == NO_ITEM || !hash_index_reserve(&memo->index) ||
        !ARRAY_RESERVE(memo->entries, memo->capacity, item + 1)) {
        return NO_ITEM;
    }
    const char *bytes = copy_key(memo, key);
    if (!bytes) {
        return NO_ITEM;
    }
    memo->entries[item] =
        (MemoEntry){bytes, (uint32_t)key.first.length, (uint32_t)key.second.length, key.tag};
    uint32_t hash = hash_key(key);
    hash_index_fill(&memo->index, find_slot(memo, key, hash), hash, (uint32_t)item);
    return (uint32_t)item;
}

static uint64_t word_at(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Masks stand in for branches on the lengths, which would be mispredicted all the time. A second text that is
// short brings in bytes from before it, which can only cost a shortcut.
static uint32_t hash_ends(const MemoKey *key) {
    static const uint8_t masks[2 * sizeof(uint64_t)] = {0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF};
    size_t length = key->first.length;
    size_t lacking = length < sizeof(uint64_t) ? sizeof(uint64_t) - length : 0;
    uint64_t start = word_at(key->first.data) & word_at(masks + lacking);
    uint64_t end = word_at(key->first.data + length - sizeof(uint64_t) + lacking) & word_at(masks + lacking);
    uint64_t second_end = word_at(key->second.data + key->second.length - sizeof(uint64_t));
    uint64_t hash = (start + length) * 0xD6E8FEB86659FD93U + end * 0x9E3779B97F4A7C15U + second_end;
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> (64 - SHORTCUT_BITS));
}

// All shortcuts are fetched before any is checked, so that their cache misses overlap.
bool memo_number_batch(Memo *memo, const MemoKey *keys, size_t count, uint32_t *out_items) {
    if (count == 0) {
        return true;
    }
    if (!memo->shortcuts) {
        memo->shortcuts = calloc((size_t)1 << SHORTCUT_BITS, sizeof *memo->shortcuts);
    }
    if (!memo->shortcuts || (memo->index.count == 0 && memo_add(memo, keys[0]) == NO_ITEM)) {
        return false;
    }
    uint32_t places[MEMO_BATCH_SIZE];
    for (size_t i = 0; i < count; i++) {
        places[i] = hash_ends(&keys[i]);
        out_items[i] = memo->shortcuts[places[i]];
    }
    for (size_t i = 0; i < count; i++) {
        if (matches(&memo->entries[out_items[i]], keys[i])) {
            continue;
        }
        uint32_t item = memo_find(memo, keys[i]);
        if (item == NO_ITEM && (item = memo_add(memo, keys[i])) == NO_ITEM) {
            return false;
        }
        out_items[i] = memo->shortcuts[places[i]] = item;
    }
    return true;
}

void memo_free(Memo *memo) {
    hash_index_free(&memo->index);
    free(memo->entries);
    free(memo->shortcuts);
    free(memo->joined);
    arena_destroy(memo->strings);
    *memo = (Memo){0};
}
