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
    (void)wanted;
    *out_report = (HandoverReport){0};
    return FAIL(error, ERROR_UNAVAILABLE, "this build has no Direct3D 11");
}
