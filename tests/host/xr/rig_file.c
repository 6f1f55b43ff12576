#include "rig_file.h"

#include "base/pose.h"
#include "support/testing.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static Rig *map_new_rig(void) {
    FILE *file = tmpfile();
    require(file && ftruncate(fileno(file), sizeof(Rig)) == 0);
    Rig *rig = mmap(NULL, sizeof(Rig), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    require(rig != MAP_FAILED);

    // The file has no name, so that a failed test leaves nothing behind. It stays open for this.
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/%d", (long)getpid(), fileno(file));
    setenv(RIG_FILE_VARIABLE, path, 1);
    return rig;
}

Rig *rig_reset(void) {
    static Rig *rig;
    if (!rig) {
        rig = map_new_rig();
    }
    setenv("XR_RUNTIME_JSON", STAND_IN_MANIFEST, 1);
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
