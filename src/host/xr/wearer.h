// Notices the headset being put on, so that the graph does not stay where it was placed from the desk.
#pragma once

#include "host/xr/call.h"

// From XR_EXT_user_presence, which older headers lack.
#ifndef XR_EXT_user_presence
#define XR_TYPE_EVENT_DATA_USER_PRESENCE_CHANGED_EXT ((XrStructureType)1000470000)
typedef struct XrEventDataUserPresenceChangedEXT {
    XrStructureType type;
    const void *XR_MAY_ALIAS next;
    XrSession session;
    XrBool32 isUserPresent;
} XrEventDataUserPresenceChangedEXT;
_Static_assert(sizeof(void *) != 8 || sizeof(XrEventDataUserPresenceChangedEXT) == 32,
               "the runtime's layout");
#endif

// Starts as zero.
typedef struct Wearer {
    bool present; // Never set on a headset that cannot sense it.
    bool had_frame, was_ready, was_worn;
} Wearer;

// Once a frame. `ready` means focused, with the head's position tracked. True on the first frame that is
// ready, and on the first that is also worn, unless that is the first of all.
bool xr_wearer_has_arrived(Wearer *wearer, bool ready);
