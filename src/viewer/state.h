// The viewer's state, shared by the files of this folder.
#pragma once

#include "viewer/card.h"
#include "viewer/gaze.h"
#include "viewer/gestures.h"
#include "viewer/graph.h"
#include "viewer/labels.h"
#include "viewer/palette.h"
#include "viewer/viewer.h"
#include "viewer/widgets.h"

// A frame or folded block that the user attends to.
typedef struct Attention {
    bool active;
    NodeRun run;
    float x; // Where on it, in graph space.
    Source source;
} Attention;

typedef struct Help {
    bool open;
    bool placed;
    FloatingPanel panel;
} Help;

struct Viewer {
    ViewerOptions options;
    Font *font;
    Labels labels;
    Palette palette;

    const FrameInput *input; // During an update.
    Room room;
    bool room_is_reported;
    bool placed;
    Graph graph;

    Gestures gestures;
    Gaze gaze;
    Attention inspected, selected;
    Card inspected_card, selected_card;
    Help help;
    Widgets widgets; // As last drawn, which is what the user aims at.

    DrawList list;
    Event events[MAX_EVENTS_PER_FRAME];
    uint32_t event_count;
};
