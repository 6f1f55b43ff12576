// The OpenXR instance, its extensions and the headset that it found.
#pragma once

#include "host/xr/call.h"
#include "host/xr/offer.h"

typedef struct Runtime {
    XrInstance instance;
    XrSystemId system;
    Offer offer;
    Warnings warnings;
} Runtime;

// Enables every feature on offer. The runtime starts as zero, and is closed even if this fails.
bool xr_runtime_open(Runtime *runtime, Error *error);
void xr_runtime_close(Runtime *runtime);

// Completes the offer. A streaming runtime knows its headset only once there is a session.
bool xr_runtime_describe_headset(Runtime *runtime, Error *error);

// Drops an optional feature that could not be set up. If the cause is a loss, a later call reports it.
void xr_runtime_go_without(Runtime *runtime, Feature feature, const Error *reason);

static inline bool xr_runtime_has(const Runtime *runtime, Feature feature) {
    return runtime->offer.features[feature] == SUPPORT_FULL;
}

XrEnvironmentBlendMode xr_environment_blend_mode(BlendMode mode);
