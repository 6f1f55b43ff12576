// Anchors are points of the real room that a headset keeps track of, and finds again by name. The viewer says
// which ones it wants, and the host where they are. An anchor cannot move: another place has another name.
#pragma once

#include "flamewalk/space.h"

#include <stdbool.h>

enum {
    MAX_ANCHORS = 5,
    ANCHOR_NAME_SIZE = 64,
};

// A name is "flamewalk/FAMILY/TAIL". Each workspace has a family, and tails sort by age.
#define ANCHOR_PREFIX "flamewalk/"
// Of runs with no workspace, whose anchors no later run can want.
#define ANCHOR_PASSING_FAMILY ANCHOR_PREFIX "none/"

// Empty for none.
typedef struct AnchorName {
    char text[ANCHOR_NAME_SIZE];
} AnchorName;

typedef struct AnchorWish {
    AnchorName name;
    bool is_new; // To be made at the pose. Else it was made before, and is to be found.
    Pose pose;
} AnchorWish;

// Names of this family that are not wished for are of no more use.
typedef struct AnchorWishes {
    AnchorName family; // Up to its last slash.
    AnchorWish items[MAX_ANCHORS];
} AnchorWishes;

typedef enum AnchorState {
    ANCHOR_PENDING, // Not made or found yet, or not tracked just now.
    ANCHOR_LOCATED,
    ANCHOR_UNKNOWN, // The headset has none of that name.
} AnchorState;

// The answer to the wish at the same index.
typedef struct AnchorReport {
    AnchorName name;
    AnchorState state;
    Pose pose;
} AnchorReport;
