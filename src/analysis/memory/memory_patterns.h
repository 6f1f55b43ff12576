// How each region is walked, in whole and by the named ranges in it, and by which functions.
#pragma once

#include "analysis/memory/memory_regions.h"
#include "analysis/memory/stride_tally.h"

// A step leads from one access to the next of the same part, so arrays that are walked in turn keep their
// own strides. Another access to the same address is no step.
typedef struct Walk {
    AccessCounts counts;
    Stride stride; // The commonest step, or all zeros.
    uint64_t steps;
} Walk;

// An access, and the step that leads to it, belong to the innermost function of its stack.
typedef struct FunctionWalk {
    uint32_t frame;
    Walk walk;
} FunctionWalk;

typedef struct MemoryPattern {
    MemorySpan span; // From the first byte touched to just past the last.
    Walk walk;
    uint64_t lines;                        // Distinct cache lines.
    size_t first_function, function_count; // In MemoryPatterns.functions, with most accesses first.
} MemoryPattern;

// A region's accesses that start in one named range, or between two.
typedef struct RegionPart {
    const NamedRange *range; // Or NULL.
    MemoryPattern pattern;
} RegionPart;

typedef struct RegionPattern {
    MemoryPattern pattern;
    size_t first_part, part_count; // In MemoryPatterns.parts, with most accesses first.
} RegionPattern;

typedef struct MemoryPatterns {
    RegionPattern *regions; // One for each region.
    RegionPart *parts;
    FunctionWalk *functions;
    size_t part_count, function_count;
} MemoryPatterns;

// The regions are this profile's, which must outlive the patterns. The progress may be NULL.
bool memory_patterns_find(const Profile *profile, const MemoryRegions *regions, const Progress *progress,
                          MemoryPatterns *out_patterns, Error *error);
void memory_patterns_free(MemoryPatterns *patterns);
