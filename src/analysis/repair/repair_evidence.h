// What the stacks of one thread say about the callers that its cut stacks have lost.
#pragma once

#include "analysis/repair/cut_stacks.h"
#include "analysis/repair/cut_stacks_survey.h"
#include "analysis/repair/repair_paths.h"

typedef enum GapState {
    GAP_OPEN,      // All sightings so far agree.
    GAP_FOLLOWED,  // Waits for the gap of its donor.
    GAP_FILLED,    // The donor's stack is whole, or its own gap is filled.
    GAP_AMBIGUOUS, // No sighting has callers, or they differ.
} GapState;

// The missing callers of the cut stacks that share an opening. A sighting is a node, in any stack of the
// thread, that ends the same frames as the opening does.
typedef struct Gap {
    uint32_t opening;
    bool is_disputed; // Sightings differ if all threads are taken together.
    bool
        has_broken_sighting; // One is on a short stack that starts in mid-program, as without frame pointers.
    uint32_t round;          // The fields below are of the thread with this number.
    GapState state;
    uint32_t donor; // The sighting with the most callers.
    uint32_t entry; // If it is ambiguous: the last caller before recursion, or the root if that is unknown.
} Gap;

typedef struct RepairEvidence {
    const StackSurvey *survey;
    PathIndex paths;
    Gap *gaps; // From 1.
    uint32_t gap_count;
    uint32_t *gap_of;           // By node: the gap that it is the opening of, or 0.
    uint32_t *sighted;          // By node: the gap that it is a sighting of, or 0.
    uint32_t *visited;          // By node: the last round that had it.
    uint32_t *witnesses;        // By node: the samples of this round whose stacks have it.
    uint32_t *list;             // The nodes of this round.
    uint32_t *chain;            // Gaps that wait for one another.
    struct CycleEntry *entries; // By frame.
    uint32_t round;
    bool is_varied; // In this round, many gaps have sightings that differ.
} RepairEvidence;

// Free it even if this fails.
bool repair_evidence_start(const StackSurvey *survey, uint32_t limit, RepairEvidence *out_evidence,
                           Error *error);
// Begins a round, and settles the gap of every cut stack among these rows, which are one thread's.
void repair_evidence_weigh(RepairEvidence *evidence, const uint32_t *rows, size_t row_count);
void repair_evidence_free(RepairEvidence *evidence);

// NULL unless the node is on a cut stack, and at least as deep as its opening.
static inline Gap *repair_evidence_gap(const RepairEvidence *evidence, uint32_t node) {
    uint32_t gap = evidence->gap_of[evidence->survey->nodes[node].opening];
    return gap > 0 ? &evidence->gaps[gap] : NULL;
}
