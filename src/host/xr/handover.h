// How a picture gets from our Vulkan renderer to a runtime that takes only Direct3D 11.
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum Handover {
    HANDOVER_AUTO,      // Shared if that proves itself, else the copy.
    HANDOVER_SHARED,    // Textures and fences that both APIs see.
    HANDOVER_COPY,      // Through main memory.
    HANDOVER_COPY_SYNC, // The same, but each frame waits for its own picture.
    HANDOVER_COUNT,
    HANDOVER_SHARING_BROKE, // Has no name: what the automatic choice becomes when sharing fails in use.
} Handover;

static inline bool handover_asks_for_copy(Handover wanted) {
    return wanted == HANDOVER_COPY || wanted == HANDOVER_COPY_SYNC;
}

// "auto", "shared", "copy" and "copy-sync".
const char *handover_name(Handover handover);
bool handover_from_name(const char *name, Handover *out_handover);

typedef struct HandoverReport {
    Handover in_use;                // Shared or copy.
    char description[MESSAGE_SIZE]; // The way, the adapter, and why it is not the shared one.
} HandoverReport;

// Sends a known pattern the way that a session's pictures would go, on the adapter with this LUID, or with
// NULL on the default one. It needs no runtime or headset. Fails with ERROR_UNAVAILABLE where there is no
// Direct3D, as on Linux.
bool handover_check(Handover wanted, const uint8_t *adapter_luid, HandoverReport *out_report, Error *error);

// The check, and the benchmark, use a HoloLens 2's picture: this size an eye, with 16-bit depth.
enum {
    HANDOVER_TRIAL_WIDTH = 1440,
    HANDOVER_TRIAL_HEIGHT = 936,
    HANDOVER_TRIAL_BYTES = 2 * HANDOVER_TRIAL_WIDTH * HANDOVER_TRIAL_HEIGHT * (4 + 2),
};

// Seconds by the wall clock, for one picture.
typedef struct HandoverTimes {
    double frame_thread; // In the hand-over's calls.
    double both_idle;    // From the first call until Vulkan and Direct3D have both finished.
    double plain_copy;   // A memcpy of as many bytes, for comparison.
} HandoverTimes;

// The check, and then as many timed pictures.
bool handover_measure(Handover wanted, uint32_t frame_count, HandoverTimes *out_times,
                      HandoverReport *out_report, Error *error);
