// Questions about whole stacks that repair asks of many nodes, answered without walking them.
#pragma once

#include "analysis/repair/cut_stacks_survey.h"

typedef struct IndexedPath {
    uint64_t hash;  // Of the frames from the foot to here.
    uint32_t jump;  // An ancestor, chosen so that any other is a logarithmic number of steps away.
    uint32_t cycle; // The outermost node of this stack whose function is recursive anywhere, or the root.
} IndexedPath;

typedef struct PathIndex {
    const StackSurvey *survey;
    IndexedPath *nodes;
    uint64_t *powers;   // Of the hash's base, by depth.
    bool *is_recursive; // By frame: some stack has it twice.
} PathIndex;

// Free it even if this fails.
bool path_index_make(const StackSurvey *survey, PathIndex *out_index, Error *error);
void path_index_free(PathIndex *index);

// Whether the stack of `longer` ends with all the frames of `shorter`, which must be no deeper.
bool path_ends_with(const PathIndex *index, uint32_t longer, uint32_t shorter);
