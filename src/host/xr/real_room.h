// All that one session knows of the real room: its scan and its anchors.
#pragma once

#include "host/xr/anchors.h"
#include "host/xr/scene_scan.h"

// Starts as zero, and must not move.
typedef struct RealRoom {
    Scan scan;
    Anchors anchors;
    Warnings *warnings; // The runtime's.
    XrTime last_tracking_time;
    bool has_told_of_waiting;
} RealRoom;

// Goes without what the runtime refuses, with a warning.
void xr_real_room_open(RealRoom *room, Runtime *runtime, XrSession session);
// Once the input has its head, its focus and its recentring. `is_tracking` means focused, with the head's
// position tracked. The wishes may be NULL.
void xr_real_room_update(RealRoom *room, const AnchorWishes *wishes, const World *world, XrTime time,
                         bool is_tracking, FrameInput *input);
// Gives the calls that are under way a moment to return. False if one has not.
bool xr_real_room_finish(RealRoom *room);
// Before the session is destroyed. It waits for those calls.
void xr_real_room_close(RealRoom *room);
