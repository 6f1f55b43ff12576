#include "host/xr/handover.h"

#include <string.h>

static const char *const NAMES[HANDOVER_COUNT] = {"auto", "shared", "copy", "copy-sync"};

const char *handover_name(Handover handover) {
    return NAMES[handover];
}

bool handover_from_name(const char *name, Handover *out_handover) {
    for (Handover handover = 0; handover < HANDOVER_COUNT; handover++) {
        if (strcmp(name, NAMES[handover]) == 0) {
            *out_handover = handover;
            return true;
        }
    }
    return false;
}

#ifndef _WIN32
bool handover_check(Handover wanted, const uint8_t *adapter_luid, HandoverReport *out_report, Error *error) {
    (void)adapter_luid;
    return handover_measure(wanted, 0, NULL, out_report, error);
}

bool handover_measure(Handover wanted, uint32_t frame_count, HandoverTimes *out_times,
                      HandoverReport *out_report, Error *error) {
    (void)wanted, (void)frame_count, (void)out_times;
    *out_report = (HandoverReport){0};
    return FAIL(error, ERROR_UNAVAILABLE, "the hand-over to Direct3D 11 exists only on Windows");
}
#endif
