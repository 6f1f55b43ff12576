#include "analysis/memory_use.h"

#include "analysis/memory_scan.h"
#include "base/array.h"

#include <stdlib.h>

enum {
    WORD_BITS = 64,
    BLOCK_WORDS = 8,
    BLOCK_SIZE = BLOCK_WORDS * WORD_BITS, // In bytes of the traced program, a bit each.
    NEITHER = 2,                          // Of the two functions.
};

static RowSpan rows_of(const AccessWindow *window, const SampleColumns *samples) {
    size_t length = samples->address ? samples->length : 0;
    return (RowSpan){window->rows.first, window->rows.end < length ? window->rows.end : length};
}

// The part of the row's access that is in the window, if any.
static inline bool clip_access(const AccessWindow *window, const SampleColumns *samples, size_t row,
                               MemorySpan *out_span) {
    MemorySpan span = access_span(samples, row);
    out_span->start = span.start > window->addresses.start ? span.start : window->addresses.start;
    out_span->end = span.end < window->addresses.end ? span.end : window->addresses.end;
    return out_span->start < out_span->end && span.start != 0 &&
           (!window->keeps_node || window->keeps_node[samples->node[row]]);
}

static int most_accesses_first(const void *first_pointer, const void *second_pointer) {
    const MemoryUser *first = first_pointer;
    const MemoryUser *second = second_pointer;
    int order = compare_unsigned(second->counts.accesses, first->counts.accesses);
    return order ? order : compare_unsigned(first->frame, second->frame);
}

bool memory_users_find(const Profile *profile, const AccessWindow *window, const Progress *progress,
                       MemoryUsers *out_users, Error *error) {
    *out_users = (MemoryUsers){0};
    MemoryUser *users = calloc(profile->frame_count, sizeof *users);
    if (!users) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    const SampleColumns *samples = &profile->samples;
    RowSpan rows = rows_of(window, samples);
    for (size_t row = rows.first; row < rows.end; row++) {
        if (scan_is_cancelled(progress, row)) {
            free(users);
            return FAIL_CANCELLED(error);
        }
        MemorySpan span;
        if (clip_access(window, samples, row, &span)) {
            MemoryUser *user = &users[profile->nodes[samples->node[row]].frame];
            user->span = user->counts.accesses == 0 ? span : user->span;
            span_widen(&user->span, span);
            counts_add_access(&user->counts, samples->access[row]);
        }
    }
    out_users->items = users;
    for (uint32_t frame = 0; frame < profile->frame_count; frame++) {
        if (users[frame].counts.accesses > 0) {
            users[frame].frame = frame;
            counts_add(&out_users->counts, users[frame].counts);
            users[out_users->count++] = users[frame];
        }
    }
    qsort(users, out_users->count, sizeof *users, most_accesses_first);
    return true;
}

void memory_users_free(MemoryUsers *users) {
    free(users->items);
    *users = (MemoryUsers){0};
}

typedef struct TouchedBlock {
    SparseKey key;
    uint64_t bits[2][BLOCK_WORDS];
} TouchedBlock;

typedef struct SharingSearch {
    const SampleColumns *samples;
    const SharingQuery *query;
    const Progress *progress;
    Error *error;
    uint8_t *side_of_node; // 0, 1 or NEITHER.
    SparseTable blocks;
    MemorySharing *sharing;
    size_t capacity;
    uint64_t *starts; // Of the shared ranges.
} SharingSearch;

static bool find_sides(const Profile *profile, SharingSearch *search) {
    FrameSet sets[2] = {{0}};
    uint8_t *sides = search->side_of_node = malloc(profile->node_count);
    bool ok = (sides || FAIL_OUT_OF_MEMORY(search->error)) &&
              frame_set_find(profile, &search->query->functions[0], false, &sets[0], search->error) &&
              frame_set_find(profile, &search->query->functions[1], false, &sets[1], search->error);
    uint8_t narrower = sets[1].count < sets[0].count;
    for (uint32_t i = 0; ok && i < profile->node_count; i++) {
        ProfileNode node = profile->nodes[i];
        sides[i] = i == PROFILE_ROOT ? NEITHER : sides[node.parent];
        sides[i] = sets[!narrower].has[node.frame] ? !narrower : sides[i];
        sides[i] = sets[narrower].has[node.frame] ? narrower : sides[i];
    }
    frame_set_free(&sets[0]);
    frame_set_free(&sets[1]);
    return ok;
}

// Takes from the span's start the bytes that have their bits in one word.
static inline uint64_t take_word(MemorySpan *span) {
    uint64_t first = span->start % WORD_BITS;
    uint64_t size = span->end - span->start < WORD_BITS - first ? span->end - span->start : WORD_BITS - first;
    span->start += size;
    return UINT64_MAX >> (WORD_BITS - size) % WORD_BITS << first;
}

static bool mark_touched_bytes(SharingSearch *search) {
    const SampleColumns *samples = search->samples;
    RowSpan rows = rows_of(&search->query->window, samples);
    for (size_t row = rows.first; row < rows.end; row++) {
        if (scan_is_cancelled(search->progress, row)) {
            return FAIL_CANCELLED(search->error);
        }
        uint8_t side = search->side_of_node[samples->node[row]];
        MemorySpan span;
        if (side == NEITHER || !clip_access(&search->query->window, samples, row, &span)) {
            continue;
        }
        while (span.start < span.end) {
            TouchedBlock *block =
                sparse_find_or_add(&search->blocks, (SparseKey){span.start / BLOCK_SIZE, 0});
            if (!block) {
                return FAIL_OUT_OF_MEMORY(search->error);
            }
            uint64_t *word = &block->bits[side][span.start % BLOCK_SIZE / WORD_BITS];
            *word |= take_word(&span);
        }
    }
    return true;
}

static bool add_shared_run(SharingSearch *search, uint64_t start, uint32_t size) {
    MemorySharing *sharing = search->sharing;
    if (sharing->count == 0 ||
        start - sharing->items[sharing->count - 1].span.end > search->query->joined_gap) {
        if (sharing->count == UINT32_MAX ||
            !ARRAY_RESERVE(sharing->items, search->capacity, (size_t)sharing->count + 1)) {
            return FAIL_OUT_OF_MEMORY(search->error);
        }
        sharing->items[sharing->count++] = (SharedRange){.span.start = start};
    }
    sharing->items[sharing->count - 1].span.end = start + size;
    sharing->items[sharing->count - 1].bytes += size;
    sharing->bytes += size;
    return true;
}

static bool add_shared_block(SharingSearch *search, const TouchedBlock *block) {
    for (uint64_t word = 0; word < BLOCK_WORDS; word++) {
        search->sharing->touched_bytes[0] += count_bits(block->bits[0][word]);
        search->sharing->touched_bytes[1] += count_bits(block->bits[1][word]);
        for (uint64_t bits = block->bits[0][word] & block->bits[1][word]; bits != 0;) {
            uint64_t lowest = bits & (~bits + 1);
            uint64_t run = bits & ~(bits + lowest);
            uint64_t start = block->key.number * BLOCK_SIZE + word * WORD_BITS + count_bits(lowest - 1);
            if (!add_shared_run(search, start, count_bits(run))) {
                return false;
            }
            bits ^= run;
        }
    }
    return true;
}

// The table must stay searchable, so its keys are sorted in another.
static bool list_shared_ranges(SharingSearch *search) {
    const TouchedBlock *blocks = search->blocks.items;
    SparseKey *keys = calloc(search->blocks.count + 1, sizeof *keys);
    if (!keys) {
        return FAIL_OUT_OF_MEMORY(search->error);
    }
    for (size_t i = 0; i < search->blocks.count; i++) {
        keys[i] = (SparseKey){blocks[i].key.number, (uint32_t)i};
    }
    sparse_sort(&(SparseTable){.item_size = sizeof *keys, .items = keys, .count = search->blocks.count});
    bool ok = true;
    for (size_t i = 0; ok && i < search->blocks.count; i++) {
        ok = add_shared_block(search, &blocks[keys[i].owner]);
    }
    free(keys);
    return ok;
}

static bool has_shared_byte(const SharingSearch *search, const SharedRange *range, MemorySpan span) {
    span.start = span.start > range->span.start ? span.start : range->span.start;
    span.end = span.end < range->span.end ? span.end : range->span.end;
    if (range->bytes == range->span.end - range->span.start) {
        return span.start < span.end;
    }
    while (span.start < span.end) {
        const TouchedBlock *block = sparse_find(&search->blocks, (SparseKey){span.start / BLOCK_SIZE, 0});
        size_t word = span.start % BLOCK_SIZE / WORD_BITS;
        uint64_t bits = take_word(&span);
        if (block && (block->bits[0][word] & block->bits[1][word] & bits)) {
            return true;
        }
    }
    return false;
}

static bool count_shared_accesses(SharingSearch *search) {
    MemorySharing *sharing = search->sharing;
    search->starts = calloc(sharing->count, sizeof *search->starts);
    if (!search->starts) {
        return FAIL_OUT_OF_MEMORY(search->error);
    }
    for (uint32_t i = 0; i < sharing->count; i++) {
        search->starts[i] = sharing->items[i].span.start;
    }
    StartFinder finder = {.starts = search->starts, .count = sharing->count};
    const SampleColumns *samples = search->samples;
    RowSpan rows = rows_of(&search->query->window, samples);
    for (size_t row = rows.first; row < rows.end; row++) {
        if (scan_is_cancelled(search->progress, row)) {
            return FAIL_CANCELLED(search->error);
        }
        uint8_t side = search->side_of_node[samples->node[row]];
        MemorySpan span;
        if (side == NEITHER || !clip_access(&search->query->window, samples, row, &span)) {
            continue;
        }
        for (uint32_t i = start_find(&finder, span.start); i < sharing->count && search->starts[i] < span.end;
             i++) {
            if (has_shared_byte(search, &sharing->items[i], span)) {
                counts_add_access(&sharing->items[i].counts[side], samples->access[row]);
            }
        }
    }
    return true;
}

bool memory_sharing_find(const Profile *profile, const SharingQuery *query, const Progress *progress,
                         MemorySharing *out_sharing, Error *error) {
    *out_sharing = (MemorySharing){0};
    SharingSearch search = {
        &profile->samples,     query, progress, error, .blocks.item_size = sizeof(TouchedBlock),
        .sharing = out_sharing};
    bool ok = find_sides(profile, &search) && mark_touched_bytes(&search) && list_shared_ranges(&search) &&
              (out_sharing->count == 0 || count_shared_accesses(&search));
    free(search.starts);
    free(search.side_of_node);
    sparse_free(&search.blocks);
    if (!ok) {
        memory_sharing_free(out_sharing);
    }
    return ok;
}

void memory_sharing_free(MemorySharing *sharing) {
    free(sharing->items);
    *sharing = (MemorySharing){0};
}
