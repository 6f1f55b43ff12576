#include "rig_file.h"

#include "base/pose.h"
#include "rig_system.h"
#include "support/testing.h"

#include <stdio.h>

Rig *rig_reset(void) {
    static Rig *rig;
    if (!rig) {
        rig = rig_map_new();
    }
    rig_activate(STAND_IN_MANIFEST);
    memset(rig, 0, sizeof *rig);
    rig->head = rig->local_origin = pose_from_angles(vec3_of(0, RIG_EYE_HEIGHT, 0), 0, 0);
    return rig;
}

void rig_break(Rig *rig, const char *function, XrResult failure) {
    snprintf(rig->failing_function, sizeof rig->failing_function, "%s", function);
    rig->failure = failure;
}

void rig_hold(RigHand *hand, const char *profile, const char *component) {
    snprintf(hand->profile, sizeof hand->profile, "/interaction_profiles/%s", profile);
    snprintf(hand->component, sizeof hand->component, "%s", component);
}
