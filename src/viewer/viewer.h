// The product's behaviour: one FrameInput in, one DrawList and some events out. It knows no GPU, headset or
// clock, and allocates nothing after it is created.
#pragma once

#include "base/progress.h"
#include "flamewalk/draw_list.h"
#include "flamewalk/frame_input.h"
#include "layout/placement.h"
#include "layout/spans.h"
#include "room/room_file.h"

enum {
    MAX_EVENTS_PER_FRAME = 64
};

typedef enum Source {
    SOURCE_HAND, // Any ray, the cursor too.
    SOURCE_GAZE,
    SOURCE_COMMAND, // A key or a named command.
} Source;

typedef enum EventKind {
    EVENT_PLACE,
    EVENT_INSPECT,
    EVENT_SELECT,
    EVENT_CLEAR,
    EVENT_ZOOM,
    EVENT_BACK,
    EVENT_RESET,
    EVENT_MOVE, // A pan, scroll or stretch has ended.
} EventKind;

typedef struct Event {
    EventKind kind;
    Source source;
    const CallTree *tree;
    NodeRun run; // What was inspected, selected or zoomed to.
    // Where the graph is and what it shows, once any animation has ended.
    Placement placement;
    WeightRange range;
    double scroll;
} Event;

// Valid until the next frame.
typedef struct ViewerFrame {
    const DrawList *list;
    const Event *events;
    uint32_t event_count;
    bool settled; // The picture stays as it is until the input changes.
} ViewerFrame;

// Everything that it points to must outlive the viewer.
typedef struct ViewerOptions {
    const Profile *profile;
    const char *title;
    Measure measure;
    const RoomFile *fallback_room; // Put around the user while the host reports no surfaces.
    Progress *loading;             // In place of a profile: the viewer shows only this, and may cancel it.
} ViewerOptions;

typedef struct Viewer Viewer;

Viewer *viewer_create(const ViewerOptions *options, Error *error);
void viewer_destroy(Viewer *viewer);

// Fails if a named command in the input does. The frame is complete even then.
bool viewer_update(Viewer *viewer, const FrameInput *input, ViewerFrame *out_frame, Error *error);

// Whether "NAME [ARGUMENT]" is a well-formed command.
bool viewer_check_command(const char *line, Error *error);
