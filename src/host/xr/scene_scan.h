// Scans the room again and again, with XR_MSFT_scene_understanding. A frame only asks for a scene, polls it
// and locates its planes; reading and merging them are errands.
#pragma once

#include "host/xr/errand.h"
#include "host/xr/runtime.h"
#include "host/xr/scene_planes.h"

typedef enum ScanStage {
    SCAN_OFF,
    SCAN_RESTING,
    SCAN_OPENING, // An errand.
    SCAN_COMPUTING,
    SCAN_READING, // An errand.
    SCAN_LOCATING,
    SCAN_MERGING, // An errand.
} ScanStage;

// Starts as zero, and must not move.
typedef struct Scan {
    SceneCalls calls;
    XrInstance instance;
    XrSystemId system;
    XrSession session;
    ScanStage stage;
    XrTime next_time; // Of the next scan.
    XrTime first_time;
    XrTime locating_since;
    bool is_computing;
    bool is_stale; // The origin has moved since the planes were located.
    bool has_wall, has_told_of_error, has_told_to_look;
    uint32_t failures; // In a row.
    Room room;
    char notice[MESSAGE_SIZE];

    // These are the errand's while it runs.
    Errand errand;
    XrSceneObserverMSFT observer;
    ScenePlanes planes;
    vec3s head;
    Room merged;
    Error error; // Of this scan.
} Scan;

// Does nothing if the runtime lacks the extension.
bool xr_scan_open(Scan *scan, const Runtime *runtime, XrSession session, Error *error);
// Fills the input's room, which stays valid until the next call. Its head and `origin_moved` must be set. A
// failure is retried, and at worst gives a notice.
void xr_scan_update(Scan *scan, const World *world, XrTime time, bool is_tracking, FrameInput *input);
void xr_scan_close(Scan *scan);
