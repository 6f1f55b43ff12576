// A profile's samples, added up by stack, on their way through the steps of a recipe.
#pragma once

#include "analysis/shape.h"

typedef struct Stacks {
    // It borrows the original's frames, and its nodes until a step makes new ones. The samples are its own,
    // and their weight is in the measure that was asked for. After a step its totals are stale.
    Profile profile;
    bool owns_nodes;
    uint32_t *origins; // For each row of samples, its node in the original.
    uint64_t whole, idle;
} Stacks;

// Leaves out idle time if asked to, and what the filters drop. Free the stacks even if either call fails.
bool stacks_gather(const Profile *profile, const Recipe *recipe, Stacks *out_stacks,
                   FilterEffect *out_effects, Error *error);
bool stacks_take_step(Stacks *stacks, const Step *step, Error *error);
void stacks_free(Stacks *stacks);

static inline bool step_reverses(const Step *step) {
    return step->kind == STEP_INVERT || step->kind == STEP_CALLERS;
}
