#include "formats/perf_memo.h"

#include "base/array.h"

#include <stdlib.h>

static uint64_t load_word(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// All of a text of under 8 bytes.
static uint64_t load_short(Text text) {
    if (text.length >= sizeof(uint32_t)) {
        uint32_t first;
        uint32_t last;
        memcpy(&first, text.data, sizeof first);
        memcpy(&last, text.data + text.length - sizeof last, sizeof last);
        return (uint64_t)first << 32 | last;
    }
    const uint8_t *bytes = (const uint8_t *)text.data;
    return text.length
               ? (uint64_t)bytes[0] << 16 | (uint64_t)bytes[text.length / 2] << 8 | bytes[text.length - 1]
               : 0;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

// Lighter than hash_bytes: the last word overlaps the one before, so there is no loop over single bytes.
static inline uint64_t hash_text(uint64_t hash, Text text) {
    hash += text.length << 40;
    if (text.length < sizeof(uint64_t)) {
        return mix(hash, load_short(text));
    }
    size_t last = text.length - sizeof(uint64_t);
    for (size_t i = 0; i < last; i += sizeof(uint64_t)) {
        hash = mix(hash, load_word(text.data + i));
    }
    return mix(hash, load_word(text.data + last));
}

static inline uint32_t hash_key(const MemoKey *key) {
    return (uint32_t)(mix(hash_text(key->tag, key->first), hash_text(0, key->second) * 3) >> 32);
}

MemoKey memo_key(const Memo *memo, uint32_t item) {
    const MemoEntry *entry = &memo->entries[item];
    return (MemoKey){{entry->first, entry->first_length}, {entry->second, entry->second_length}, entry->tag};
}

uint32_t memo_find(const Memo *memo, const MemoKey *key) {
    if (memo->index.count == 0) {
        return NO_ITEM;
    }
    uint32_t hash = hash_key(key);
    const HashSlot *slot = hash_index_find(&memo->index, hash);
    for (; slot->item != NO_ITEM; slot = hash_index_find_next(&memo->index, slot, hash)) {
        MemoKey known = memo_key(memo, slot->item);
        if (known.tag == key->tag && text_same(known.first, key->first) &&
            text_same(known.second, key->second)) {
            break;
        }
    }
    return slot->item;
}

static const char *copy(Memo *memo, Text text) {
    return text.length > 0 ? arena_copy_string(memo->strings, text.data, text.length) : "";
}

uint32_t memo_add(Memo *memo, const MemoKey *key) {
    size_t item = memo->index.count;
    memo->strings = memo->strings ? memo->strings : arena_create();
    if (!memo->strings || item == NO_ITEM || !hash_index_reserve(&memo->index) ||
        !ARRAY_RESERVE(memo->entries, memo->capacity, item + 1)) {
        return NO_ITEM;
    }
    MemoEntry entry = {copy(memo, key->first), copy(memo, key->second), (uint32_t)key->first.length,
                       (uint32_t)key->second.length, key->tag};
    if (!entry.first || !entry.second) {
        return NO_ITEM;
    }
    memo->entries[item] = entry;
    uint32_t hash = hash_key(key);
    HashSlot *slot = hash_index_find(&memo->index, hash);
    while (slot->item != NO_ITEM) {
        slot = hash_index_find_next(&memo->index, slot, hash);
    }
    hash_index_fill(&memo->index, slot, hash, (uint32_t)item);
    return (uint32_t)item;
}

void memo_free(Memo *memo) {
    hash_index_free(&memo->index);
    free(memo->entries);
    arena_destroy(memo->strings);
    *memo = (Memo){0};
}
