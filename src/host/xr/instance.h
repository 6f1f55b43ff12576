// What outlives a session: the OpenXR instance, the graphics device, the actions and the remoting link.
#pragma once

#include "host/xr/eye_gaze.h"
#include "host/xr/graphics.h"
#include "host/xr/hands.h"
#include "host/xr/remoting.h"
#include "host/xr/xr_host.h"

typedef struct Instance {
    const XrHostOptions *options;
    bool is_in_apartment;
    Runtime runtime;
    Graphics *graphics;
    Remoting remoting;

    // Declared once. Each session works on a copy.
    ActionSet actions;
    Hands hands;
    EyeGaze gaze;
} Instance;

// The options must outlive it. Nothing connects or listens yet.
Instance *xr_instance_open(const XrHostOptions *options, Error *error);
// After its session is gone. NULL is allowed.
void xr_instance_close(Instance *instance);

// The same in two steps, for a caller that wants the offer even if the second fails.
Instance *xr_instance_allocate(const XrHostOptions *options, Error *error);
bool xr_instance_start(Instance *instance, Error *error);
