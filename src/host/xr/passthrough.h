// XR_FB_passthrough: the cameras' view of the room as a layer beneath ours, on a display that is opaque.
#pragma once

#include "host/xr/runtime.h"

// Zero has no layer.
typedef struct Passthrough {
    Runtime *runtime;
    XrSession session;
    PFN_xrCreatePassthroughFB create_feature;
    PFN_xrDestroyPassthroughFB destroy_feature;
    PFN_xrCreatePassthroughLayerFB create_layer;
    PFN_xrDestroyPassthroughLayerFB destroy_layer;

    XrPassthroughFB feature;
    XrCompositionLayerPassthroughFB layer;
    bool is_interrupted; // Until the runtime says that it has recovered.
} Passthrough;

// If anything fails, now or later, the runtime goes without the feature, and there is no layer.
void xr_passthrough_open(Passthrough *out_passthrough, Runtime *runtime, XrSession session);
void xr_passthrough_close(Passthrough *passthrough);
void xr_passthrough_give_up(Passthrough *passthrough, const Error *reason);

// Ignores events of other kinds.
void xr_passthrough_handle_event(Passthrough *passthrough, const XrEventDataBuffer *event);

// NULL while the room cannot be shown.
const XrCompositionLayerBaseHeader *xr_passthrough_layer(const Passthrough *passthrough);
