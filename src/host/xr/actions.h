// The steps that every OpenXR action goes through.
#pragma once

#include "host/xr/world.h"

typedef struct ActionSet {
    XrInstance instance;
    XrSession session;  // Null until the set is attached to one.
    XrActionSet handle; // Ends with the instance, and so do its actions.
} ActionSet;

typedef struct PoseAction {
    XrAction action;
    XrSpace space;
    bool is_optional; // It counts as inactive if asking about it fails with anything but a loss.
} PoseAction;

typedef struct Binding {
    XrAction action;
    const char *device;    // Such as "/user/hand/left".
    const char *component; // Such as "aim/pose".
} Binding;

enum {
    MAX_BINDINGS = 4
};

bool xr_action_set_create(ActionSet *out_set, XrInstance instance, Error *error);
// The title is what a runtime shows when the user rebinds the action.
bool xr_action_create(const ActionSet *set, XrActionType type, const char *name, const char *title,
                      XrAction *out_action, Error *error);
// Once for each profile: a second call would replace the first.
bool xr_action_set_bind(const ActionSet *set, const char *profile, const Binding *bindings, uint32_t count,
                        Error *error);
// Once for each session. After the first, nothing can be added.
bool xr_action_set_attach(ActionSet *set, XrSession session, Error *error);
// Makes the action's space, which ends with the session.
bool xr_pose_action_open(const ActionSet *set, PoseAction *action, Error *error);

// Takes this frame's snapshot. Without the focus, every action is inactive in it.
bool xr_action_set_sync(const ActionSet *set, bool *out_focused, Error *error);
// An action is active while a device drives it, even if that cannot be located.
bool xr_pose_action_read(const ActionSet *set, const PoseAction *action, const World *world, XrTime time,
                         bool *out_active, Location *out_location, Error *error);
