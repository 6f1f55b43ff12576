// Ties the scene to the real room, on a host that has anchors. Each graph has one, and the room's origin has
// another, which carries the marked surfaces, the undo history and any graph whose own is missing.
#pragma once

#include "viewer/commands/commands.h"

enum {
    ROOM_TIE = MAX_GRAPHS
};
_Static_assert(MAX_ANCHORS == ROOM_TIE + 1, "one anchor for each graph, and the room's");

typedef enum TieState {
    TIE_UNMADE,
    TIE_SOUGHT, // Made in an earlier run or connection.
    TIE_HELD,
} TieState;

typedef struct Tie {
    TieState state;
    AnchorName replaced; // The history may know the same place by this name.
} Tie;

typedef struct Anchoring {
    bool is_on;
    bool is_rooted; // The user has arranged the scene in this room, so a new "ahead" does not move it.
    // No anchor has been found yet. The scene stands before the user, as a whole, until one is.
    bool is_seeking;
    bool is_overdue; // And the user has been told.
    double sought_for, updated_at;
    uint32_t names_given;
    Tie ties[MAX_ANCHORS];
    AnchorWishes wishes;
} Anchoring;

// On the first frame and on recentring, before anything is moved. Returns whether anchors keep the scene's
// places, which then do not go along with a new "ahead".
bool anchoring_restart(Viewer *viewer, bool is_first_frame);
// Whether the graph goes where its anchor is, even though the user has not placed it.
bool anchoring_keeps(const Viewer *viewer, const Graph *graph);
// Moves the scene to where the host says that its anchors are.
void anchoring_follow(Viewer *viewer, bool has_restarted);
// After the graph has been given a new place.
void anchoring_renew(Viewer *viewer, const Graph *graph);
// After the scene was taken from the history. A graph that it does not move keeps its anchor.
void anchoring_restore(Viewer *viewer, const GraphSetup before[MAX_GRAPHS], AnchorName room_anchor);
// At the end of a frame. NULL if the host has no anchors.
const AnchorWishes *anchoring_wish(Viewer *viewer);
