// What the passes over a profile's accesses share.
#pragma once

#include "analysis/memory/memory_regions.h"
#include "profile/hash_index.h"

// The last byte of the address space gives way, so that every end fits.
static inline uint64_t access_start(const SampleColumns *samples, size_t row) {
    return samples->address[row] - (samples->address[row] == UINT64_MAX);
}

// One of unknown size has a byte.
static inline MemorySpan access_span(const SampleColumns *samples, size_t row) {
    uint64_t start = access_start(samples, row);
    uint32_t size = access_size(samples->access[row]);
    uint64_t end = start + size + (size == 0);
    return (MemorySpan){start, end < start ? UINT64_MAX : end};
}

static inline void span_widen(MemorySpan *span, MemorySpan other) {
    span->start = other.start < span->start ? other.start : span->start;
    span->end = other.end > span->end ? other.end : span->end;
}

static inline void counts_add_access(AccessCounts *counts, Access access) {
    counts->accesses++;
    counts->loads += (access_kind(access) & ACCESS_LOAD) != 0;
    counts->stores += (access_kind(access) & ACCESS_STORE) != 0;
}

static inline void counts_add(AccessCounts *counts, AccessCounts more) {
    counts->accesses += more.accesses;
    counts->loads += more.loads;
    counts->stores += more.stores;
}

// Looks only now and then.
static inline bool scan_is_cancelled(const Progress *progress, size_t row) {
    return row % 65536 == 0 && progress && progress->is_cancelled;
}

static inline int compare_unsigned(uint64_t first, uint64_t second) {
    return (first > second) - (first < second);
}

static inline uint32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56);
}

// The first field of a sparse table's items.
typedef struct SparseKey {
    uint64_t number;
    uint32_t owner;
} SparseKey;

// A huge array of which only the items in use exist. It starts as all zeros, apart from the first field.
typedef struct SparseTable {
    size_t item_size;
    void *items; // They move as they grow.
    size_t count, capacity;
    HashIndex index;
} SparseTable;

static inline uint32_t sparse_hash(SparseKey key) {
    return (uint32_t)hash_number((uint64_t)key.owner << 40, key.number);
}

// Or NULL.
static inline void *sparse_find(const SparseTable *table, SparseKey key) {
    if (table->count == 0) {
        return NULL;
    }
    uint32_t hash = sparse_hash(key);
    for (const HashSlot *slot = hash_index_find(&table->index, hash); slot->item != NO_ITEM;
         slot = hash_index_find_next(&table->index, slot, hash)) {
        SparseKey *item = (void *)((char *)table->items + slot->item * table->item_size);
        if (item->number == key.number && item->owner == key.owner) {
            return item;
        }
    }
    return NULL;
}

// All zeros but for its key, which is not there yet. Both give NULL when memory runs out.
void *sparse_add(SparseTable *table, SparseKey key);

static inline void *sparse_find_or_add(SparseTable *table, SparseKey key) {
    void *item = sparse_find(table, key);
    return item ? item : sparse_add(table, key);
}

// By number, then owner. Nothing can be found or added afterwards.
void sparse_sort(SparseTable *table);
void sparse_free(SparseTable *table);
