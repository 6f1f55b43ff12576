// The headset's store of named anchors, of XR_MSFT_spatial_anchor_persistence. Over a network any call may be
// slow, so each request is an errand. It may be shared with other programs, and is never cleared.
#pragma once

#include "flamewalk/anchors.h"
#include "host/xr/errand.h"
#include "host/xr/runtime.h"

enum {
    // Of other workspaces, which may have been deleted long ago. The newest are kept.
    MAX_OTHER_STORED_ANCHORS = 100
};

typedef enum StoreTask {
    STORE_IDLE,
    STORE_CONNECT,
    STORE_LOAD,
    STORE_SAVE,
    STORE_SWEEP, // Removes those of our names that are of no more use.
} StoreTask;

typedef struct StoreRequest {
    StoreTask task;
    uint32_t slot; // The caller's own.
    AnchorName name;
    XrSpatialAnchorMSFT anchor; // To save, or that was loaded.
    AnchorWishes wishes;        // To keep in a sweep.
    XrResult result;
} StoreRequest;

// Starts as zero, and must not move.
typedef struct AnchorStore {
    XrSession session; // Null if the runtime has no store.
    PFN_xrCreateSpatialAnchorStoreConnectionMSFT connect;
    PFN_xrDestroySpatialAnchorStoreConnectionMSFT disconnect;
    PFN_xrPersistSpatialAnchorMSFT persist;
    PFN_xrUnpersistSpatialAnchorMSFT unpersist;
    PFN_xrEnumeratePersistedSpatialAnchorNamesMSFT enumerate;
    PFN_xrCreateSpatialAnchorFromPersistedNameMSFT load;

    // These are the errand's while it runs.
    Errand errand;
    XrSpatialAnchorStoreConnectionMSFT connection;
    StoreRequest request;
} AnchorStore;

// Does not connect, and does nothing if the runtime lacks the extension.
bool xr_anchor_store_open(AnchorStore *store, const Runtime *runtime, XrSession session, Error *error);
// Only while no errand runs. Once this one has ended, `request` has its result.
void xr_anchor_store_request(AnchorStore *store, const StoreRequest *request);
// Waits for the errand.
void xr_anchor_store_close(AnchorStore *store);
