#include "host/xr/handover.h"

#include <string.h>

static const char *const NAMES[HANDOVER_COUNT] = {"auto", "shared", "copy"};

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

bool handover_check(Handover wanted, HandoverReport *out_report, Error *error) {
    return handover_measure(wanted, 0, NULL, out_report, error);
}

#ifndef _WIN32
bool handover_measure(Handover wanted, uint32_t frame_count, HandoverTimes *out_times,
                      HandoverReport *out_report, Error *error) {
    (void)wanted, (void)frame_count, (void)out_times;
    *out_report = (HandoverReport){0};
    return FAIL(error, ERROR_UNAVAILABLE, "the hand-over to Direct3D 11 exists only on Windows");
}
#endif
