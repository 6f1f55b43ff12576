// XR_EXT_hand_tracking: a ray and a pinch worked out from the joints, for runtimes that give neither.
#pragma once

#include "host/xr/runtime.h"
#include "host/xr/world.h"

typedef struct HandJoints {
    PFN_xrLocateHandJointsEXT locate;
    XrHandTrackerEXT trackers[HAND_COUNT]; // Null without hand tracking. They end with the session.
} HandJoints;

typedef struct HandShape {
    bool visible;
    Ray ray;
    float finger_gap; // Between the surfaces of the thumb and the index finger.
} HandShape;

// If this fails, the joints can still be read, and a hand with no tracker is never visible.
bool xr_hand_joints_open(HandJoints *out_joints, const Runtime *runtime, XrSession session, Error *error);
bool xr_hand_joints_read(const HandJoints *joints, HandSide side, const World *world, XrTime time, Pose head,
                         HandShape *out_shape, Error *error);
