// The OpenXR instance, its extensions and the headset that it found.
#pragma once

#include "host/xr/call.h"
#include "host/xr/offer.h"

typedef struct Runtime {
    XrInstance instance;
    XrSystemId system;
    Offer offer;
    Warnings warnings;
    bool is_lost; // It has said that it is shutting down.
} Runtime;

// Enables every feature on offer. The runtime starts as zero, and is closed even if this fails.
bool xr_runtime_open(Runtime *runtime, Error *error);
void xr_runtime_close(Runtime *runtime);

// Takes the next event, if there is one. The runtime's shutting down is a failure.
bool xr_runtime_poll(Runtime *runtime, XrEventDataBuffer *out_event, bool *out_has_event, Error *error);

// Completes the offer, afresh for each session: a streaming runtime knows its headset only then.
bool xr_runtime_describe_headset(Runtime *runtime, Error *error);

// Drops an optional feature that could not be set up. If the cause is a loss, a later call reports it.
void xr_runtime_go_without(Runtime *runtime, Feature feature, const Error *reason);

static inline bool xr_runtime_has(const Runtime *runtime, Feature feature) {
    return runtime->offer.features[feature] == SUPPORT_FULL;
}

XrEnvironmentBlendMode xr_environment_blend_mode(BlendMode mode);
