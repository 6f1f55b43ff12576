// One pass tallies each function in each part. The figures of parts and regions are sums of those.
#include "analysis/memory/memory_patterns.h"

#include "analysis/memory/memory_scan.h"
#include "base/array.h"
#include "profile/ranges.h"

#include <stdlib.h>

enum {
    LINES_PER_BLOCK = 64
};

// A function in a part: the key's number is the part, and its owner the frame.
typedef struct Visitor {
    SparseKey key;
    AccessCounts counts;
    StrideTally strides;
} Visitor;

// The key's owner is the part.
typedef struct LineBlock {
    SparseKey key;
    uint64_t lines;
} LineBlock;

// A part, which may turn out to have no accesses.
typedef struct Piece {
    const NamedRange *range;
    uint32_t region;
    uint32_t last_visitor, last_block; // These two only spare look-ups.
    uint64_t last_address;             // Or 0.
    MemorySpan span;
    uint64_t lines;
} Piece;

typedef struct Survey {
    const Profile *profile;
    Piece *pieces; // By address.
    uint64_t *starts;
    uint32_t piece_count;
    SparseTable visitors, blocks;
    StrideSum sum;
    MemoryPatterns *patterns;
    size_t part_capacity, function_capacity;
} Survey;

static void cut_region(Survey *survey, const MemoryRegions *regions, uint32_t index) {
    const Profile *profile = survey->profile;
    const MemoryRegion *region = &regions->items[index];
    uint32_t next = profile_range_from(profile, region->start);
    for (uint64_t start = region->start; start < region->end;) {
        const NamedRange *range = next < profile->range_count ? &profile->ranges[next] : NULL;
        bool is_named = range && range->start <= start;
        survey->starts[survey->piece_count] = start;
        survey->pieces[survey->piece_count++] =
            (Piece){is_named ? range : NULL, index, NO_ITEM, NO_ITEM, .span = {UINT64_MAX, 0}};
        start = is_named ? range->end : range ? range->start : region->end;
        next += is_named;
    }
}

static bool cut_regions(Survey *survey, const MemoryRegions *regions) {
    // A piece starts where a region does, or where a range starts or ends.
    uint64_t most = regions->count + 2 * (uint64_t)survey->profile->range_count + 1;
    if (most >= NO_ITEM) {
        return false;
    }
    survey->pieces = calloc((size_t)most, sizeof *survey->pieces);
    survey->starts = calloc((size_t)most, sizeof *survey->starts);
    if (!survey->pieces || !survey->starts) {
        return false;
    }
    for (uint32_t i = 0; i < regions->count; i++) {
        cut_region(survey, regions, i);
    }
    return true;
}

static inline void *find_again(SparseTable *table, SparseKey key, uint32_t *last) {
    if (table->items && *last != NO_ITEM) {
        SparseKey *item = (void *)((char *)table->items + *last * table->item_size);
        if (item->number == key.number && item->owner == key.owner) {
            return item;
        }
    }
    char *item = sparse_find_or_add(table, key);
    *last = item ? (uint32_t)((size_t)(item - (char *)table->items) / table->item_size) : NO_ITEM;
    return item;
}

static inline bool take_access(Survey *survey, uint32_t part, size_t row) {
    const SampleColumns *samples = &survey->profile->samples;
    MemorySpan span = access_span(samples, row);
    Piece *piece = &survey->pieces[part];
    SparseKey key = {part, survey->profile->nodes[samples->node[row]].frame};
    Visitor *visitor = find_again(&survey->visitors, key, &piece->last_visitor);
    if (!visitor) {
        return false;
    }
    counts_add_access(&visitor->counts, samples->access[row]);
    if (piece->last_address != 0 && piece->last_address != span.start &&
        !stride_tally_add(&visitor->strides, (int64_t)(span.start - piece->last_address))) {
        return false;
    }
    piece->last_address = span.start;
    span_widen(&piece->span, span);
    for (uint64_t line = span.start / CACHE_LINE_SIZE; line <= (span.end - 1) / CACHE_LINE_SIZE; line++) {
        key = (SparseKey){line / LINES_PER_BLOCK, part};
        LineBlock *block = find_again(&survey->blocks, key, &piece->last_block);
        if (!block) {
            return false;
        }
        block->lines |= (uint64_t)1 << line % LINES_PER_BLOCK;
    }
    return true;
}

static bool take_accesses(Survey *survey, const Progress *progress, Error *error) {
    const SampleColumns *samples = &survey->profile->samples;
    StartFinder finder = {.starts = survey->starts, .count = survey->piece_count};
    for (size_t row = 0; finder.count > 0 && row < samples->length; row++) {
        if (scan_is_cancelled(progress, row)) {
            return FAIL_CANCELLED(error);
        }
        if (samples->address[row] != 0 &&
            !take_access(survey, start_find(&finder, access_span(samples, row).start), row)) {
            return FAIL_OUT_OF_MEMORY(error);
        }
    }
    return true;
}

// Parts can share a line, which their region counts once. Regions lie too far apart to share one.
static void count_lines(Survey *survey) {
    sparse_sort(&survey->blocks);
    const LineBlock *blocks = survey->blocks.items;
    uint64_t counted = 0;
    for (size_t i = 0; i < survey->blocks.count; i++) {
        Piece *piece = &survey->pieces[blocks[i].key.owner];
        counted = i > 0 && blocks[i].key.number == blocks[i - 1].key.number ? counted : 0;
        piece->lines += count_bits(blocks[i].lines);
        survey->patterns->regions[piece->region].pattern.lines += count_bits(blocks[i].lines & ~counted);
        counted |= blocks[i].lines;
    }
}

static bool sum_walk(StrideSum *sum, const Visitor *visitors, size_t count, Walk *out_walk) {
    *out_walk = (Walk){0};
    for (size_t i = 0; i < count; i++) {
        counts_add(&out_walk->counts, visitors[i].counts);
        out_walk->steps += visitors[i].strides.steps;
        if (!stride_sum_add(sum, &visitors[i].strides)) {
            return false;
        }
    }
    out_walk->stride = stride_sum_take(sum);
    return true;
}

static int compare_frames(const void *first, const void *second) {
    return compare_unsigned(((const Visitor *)first)->key.owner, ((const Visitor *)second)->key.owner);
}

static int compare_functions(const void *first_pointer, const void *second_pointer) {
    const FunctionWalk *first = first_pointer;
    const FunctionWalk *second = second_pointer;
    int order = compare_unsigned(second->walk.counts.accesses, first->walk.counts.accesses);
    return order ? order : compare_unsigned(first->frame, second->frame);
}

static int compare_parts(const void *first_pointer, const void *second_pointer) {
    const MemoryPattern *first = &((const RegionPart *)first_pointer)->pattern;
    const MemoryPattern *second = &((const RegionPart *)second_pointer)->pattern;
    int order = compare_unsigned(second->walk.counts.accesses, first->walk.counts.accesses);
    return order ? order : compare_unsigned(first->span.start, second->span.start);
}

// Reorders the visitors.
static bool sum_pattern(Survey *survey, Visitor *visitors, size_t count, MemoryPattern *pattern) {
    MemoryPatterns *patterns = survey->patterns;
    if (!ARRAY_RESERVE(patterns->functions, survey->function_capacity, patterns->function_count + count)) {
        return false;
    }
    qsort(visitors, count, sizeof *visitors, compare_frames);
    pattern->first_function = patterns->function_count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && visitors[end].key.owner == visitors[first].key.owner) {
            end++;
        }
        FunctionWalk *function = &patterns->functions[patterns->function_count++];
        function->frame = visitors[first].key.owner;
        if (!sum_walk(&survey->sum, visitors + first, end - first, &function->walk)) {
            return false;
        }
    }
    pattern->function_count = patterns->function_count - pattern->first_function;
    qsort(patterns->functions + pattern->first_function, pattern->function_count, sizeof(FunctionWalk),
          compare_functions);
    return sum_walk(&survey->sum, visitors, count, &pattern->walk);
}

static bool sum_region(Survey *survey, Visitor *visitors, size_t count, RegionPattern *region) {
    MemoryPatterns *patterns = survey->patterns;
    region->first_part = patterns->part_count;
    region->pattern.span = (MemorySpan){UINT64_MAX, 0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && visitors[end].key.number == visitors[first].key.number) {
            end++;
        }
        const Piece *piece = &survey->pieces[visitors[first].key.number];
        RegionPart part = {piece->range, {.span = piece->span, .lines = piece->lines}};
        if (!sum_pattern(survey, visitors + first, end - first, &part.pattern) ||
            !ARRAY_RESERVE(patterns->parts, survey->part_capacity, patterns->part_count + 1)) {
            return false;
        }
        patterns->parts[patterns->part_count++] = part;
        span_widen(&region->pattern.span, piece->span);
    }
    region->part_count = patterns->part_count - region->first_part;
    qsort(patterns->parts + region->first_part, region->part_count, sizeof(RegionPart), compare_parts);
    return sum_pattern(survey, visitors, count, &region->pattern);
}

static bool sum_regions(Survey *survey) {
    count_lines(survey);
    sparse_sort(&survey->visitors);
    Visitor *visitors = survey->visitors.items;
    size_t count = survey->visitors.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t region = survey->pieces[visitors[first].key.number].region;
        while (end < count && survey->pieces[visitors[end].key.number].region == region) {
            end++;
        }
        if (!sum_region(survey, visitors + first, end - first, &survey->patterns->regions[region])) {
            return false;
        }
    }
    return true;
}

bool memory_patterns_find(const Profile *profile, const MemoryRegions *regions, const Progress *progress,
                          MemoryPatterns *out_patterns, Error *error) {
    *out_patterns = (MemoryPatterns){.regions = calloc((size_t)regions->count + 1, sizeof(RegionPattern))};
    Survey survey = {profile, .visitors.item_size = sizeof(Visitor), .blocks.item_size = sizeof(LineBlock),
                     .patterns = out_patterns};
    bool ok = ((out_patterns->regions && cut_regions(&survey, regions)) || FAIL_OUT_OF_MEMORY(error)) &&
              take_accesses(&survey, progress, error) && (sum_regions(&survey) || FAIL_OUT_OF_MEMORY(error));
    Visitor *visitors = survey.visitors.items;
    for (size_t i = 0; i < survey.visitors.count; i++) {
        stride_tally_free(&visitors[i].strides);
    }
    sparse_free(&survey.visitors);
    sparse_free(&survey.blocks);
    stride_sum_free(&survey.sum);
    free(survey.pieces);
    free(survey.starts);
    if (!ok) {
        memory_patterns_free(out_patterns);
    }
    return ok;
}

void memory_patterns_free(MemoryPatterns *patterns) {
    free(patterns->regions);
    free(patterns->parts);
    free(patterns->functions);
    *patterns = (MemoryPatterns){0};
}
