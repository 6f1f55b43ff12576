// One flame graph in the room: its tree, its place, the part in view, and that part's boxes.
#pragma once

#include "layout/boxes.h"
#include "viewer/navigation.h"

typedef struct Graph {
    const CallTree *tree; // One of the two below.
    CallTree without_idle;
    CallTree with_idle; // Built only if there is idle time.
    uint64_t whole;     // Idle time included, so that shares agree with the text reports.

    Placement placement;
    Detail detail;
    Navigation navigation;

    bool laid_out;
    View laid_out_view;
    Spans spans;
    FrameBox boxes[MAX_SPANS];
    double largest_self;
    double full_self; // Eases towards largest_self, so that thicknesses never jump.
    double updated_at;
    uint32_t rows_above; // Rows with boxes that lie beyond the top.
} Graph;

// The graph must start zeroed, and must not move.
bool graph_build(Graph *graph, const Profile *profile, Measure measure, Error *error);
void graph_free(Graph *graph);

void graph_place(Graph *graph, Placement placement);
// Whether there is both idle time and work.
bool graph_can_hide_idle(const Graph *graph);
void graph_toggle_idle(Graph *graph);

// Advances animations and lays out what has changed. Returns whether any box did.
bool graph_update(Graph *graph, vec3s head, double now);

View graph_home(const Graph *graph);
// The view with its scroll on a whole row, and no further up than there are boxes.
View graph_tidy_view(const Graph *graph, View view);
double graph_scroll_limit(const Graph *graph, WeightRange range);
// The view that the run fills. Of a folded block too crowded for that to open it, the part around `x`.
View graph_view_of(const Graph *graph, NodeRun run, float x);
// The least change to the target view that shows the node.
View graph_view_revealing(const Graph *graph, uint32_t node);

// Where a run is, also if it is folded away or has unfolded. False if it is out of view.
bool graph_box_of(const Graph *graph, NodeRun run, FrameBox *out_box);
