// A Vulkan and a Direct3D 11 device, on one adapter where that can be, and the way from one to the other.
#pragma once

#include "host/xr/d3d11_receiver.h"
#include "host/xr/handover_proof.h"

// It points into itself, and so must not move.
typedef struct Bridge {
    D3d11Device d3d;
    Gpu *gpu;
    D3d11Receiver receiver;
    Courier courier; // Zero until a route is opened.

    Handover wanted;
    Error obstacle; // To sharing.
    Route route;    // The last that was chosen.
    HandoverReport report;
} Bridge;

// Finds out whether sharing works, but leaves no route open. With no LUID it takes the default adapter.
// Close it even if this fails.
bool bridge_open(Bridge *out_bridge, const LUID *adapter_luid, D3D_FEATURE_LEVEL least_level, Handover wanted,
                 Error *error);
void bridge_close(Bridge *bridge);

// Opens the courier. A shared route must prove itself again, at this size and in these formats.
bool bridge_open_route(Bridge *bridge, const PictureFormat *format, Error *error);

// Fails if either device has been lost.
bool bridge_check(const Bridge *bridge, Error *error);
