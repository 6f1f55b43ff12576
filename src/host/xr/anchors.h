// Grants the viewer's wishes for anchors, with XR_MSFT_spatial_anchor: makes, saves, loads and locates them.
// Whatever fails is tried again.
#pragma once

#include "host/xr/anchor_store.h"
#include "host/xr/world.h"

typedef struct Anchor {
    AnchorName name; // Empty in a free slot.
    bool is_new;
    XrSpatialAnchorMSFT handle;
    XrSpace space;
    bool is_located, is_stored;
    bool is_unknown; // To the store.
    XrTime retry_time;
} Anchor;

// Starts as zero, and must not move.
typedef struct Anchors {
    XrSession session; // Null if the runtime has no anchors.
    PFN_xrCreateSpatialAnchorMSFT create;
    PFN_xrCreateSpatialAnchorSpaceMSFT create_space;
    PFN_xrDestroySpatialAnchorMSFT destroy;
    Anchor slots[MAX_ANCHORS];

    AnchorStore store;
    StoreTask task; // That it is busy with.
    uint32_t task_slot;
    XrTime store_retry_time;
    bool needs_sweep;
    XrTime unsaved_since; // Zero while all are stored.
    bool has_told;

    Warnings *warnings;    // The runtime's.
    uint32_t failed_calls; // A bit for each kind that has been warned of.
} Anchors;

// Does nothing if the runtime lacks the extension. The store is opened apart from this.
bool xr_anchors_open(Anchors *anchors, Runtime *runtime, XrSession session, Error *error);
// Fills the input's anchors. Its `origin_moved` must be set. The wishes may be NULL.
void xr_anchors_update(Anchors *anchors, const AnchorWishes *wishes, const World *world, XrTime time,
                       bool is_tracking, FrameInput *input);
// Waits for the store, and closes it too.
void xr_anchors_close(Anchors *anchors);
