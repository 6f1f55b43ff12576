// A ray and a pinch for each hand, from whichever kind of hand or controller the runtime has.
#pragma once

#include "host/xr/actions.h"
#include "host/xr/hand_joints.h"

typedef struct Hand {
    PoseAction aim;
    XrAction select; // Boolean, so that the runtime applies its own thresholds.
    XrAction pinch;  // Analogue. A device drives one of the two.

    bool pinching;
    XrTime changed_at;
    bool must_open_first; // A pinch that was meant for a system menu is not ours when the menu closes.
} Hand;

typedef struct Hands {
    Hand sides[HAND_COUNT];
    HandJoints joints;
} Hands;

// Once for the instance.
bool xr_hands_declare(Hands *out_hands, const Runtime *runtime, const ActionSet *actions, Error *error);
// Readies a copy of those for a session. The joints are opened afterwards, as the hands work without them.
bool xr_hands_open(Hands *hands, const ActionSet *actions, Error *error);
// Fills the input's hands. Its time, head and `focus_lost` must be set.
bool xr_hands_read(Hands *hands, const ActionSet *actions, const World *world, XrTime time, FrameInput *input,
                   Error *error);
