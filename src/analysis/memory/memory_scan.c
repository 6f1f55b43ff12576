#include "analysis/memory/memory_scan.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

void *sparse_add(SparseTable *table, SparseKey key) {
    if (table->count == NO_ITEM || !hash_index_reserve(&table->index) ||
        (table->count == table->capacity &&
         !array_grow((void *)&table->items, &table->capacity, table->count + 1, table->item_size))) {
        return NULL;
    }
    uint32_t hash = sparse_hash(key);
    HashSlot *slot = hash_index_find(&table->index, hash);
    while (slot->item != NO_ITEM) {
        slot = hash_index_find_next(&table->index, slot, hash);
    }
    hash_index_fill(&table->index, slot, hash, (uint32_t)table->count);
    void *item = (char *)table->items + table->count++ * table->item_size;
    memset(item, 0, table->item_size);
    memcpy(item, &key, sizeof key);
    return item;
}

static int compare_keys(const void *first_pointer, const void *second_pointer) {
    const SparseKey *first = first_pointer;
    const SparseKey *second = second_pointer;
    int order = compare_unsigned(first->number, second->number);
    return order ? order : compare_unsigned(first->owner, second->owner);
}

void sparse_sort(SparseTable *table) {
    hash_index_free(&table->index);
    if (table->count > 0) {
        qsort(table->items, table->count, table->item_size, compare_keys);
    }
}

void sparse_free(SparseTable *table) {
    hash_index_free(&table->index);
    free(table->items);
    *table = (SparseTable){.item_size = table->item_size};
}
