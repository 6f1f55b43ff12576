#include "host/xr/real_room.h"

#include "base/clock.h"

static const double FINISHING_SECONDS = 0.5;

void xr_real_room_open(RealRoom *room, Runtime *runtime, XrSession session) {
    Error refusal;
    if (!xr_scan_open(&room->scan, runtime, session, &refusal)) {
        xr_runtime_go_without(runtime, FEATURE_SCENE, &refusal);
    }
    if (!xr_anchors_open(&room->anchors, runtime, session, &refusal)) {
        xr_runtime_go_without(runtime, FEATURE_ANCHORS, &refusal);
    }
    if (!xr_anchor_store_open(&room->anchors.store, runtime, session, &refusal)) {
        xr_runtime_go_without(runtime, FEATURE_ANCHOR_STORE, &refusal);
    }
}

void xr_real_room_update(RealRoom *room, const AnchorWishes *wishes, const World *world, XrTime time,
                         bool is_tracking, FrameInput *input) {
    xr_scan_update(&room->scan, world, time, is_tracking, input);
    xr_anchors_update(&room->anchors, wishes, world, time, is_tracking, input);
}

bool xr_real_room_finish(RealRoom *room) {
    for (double deadline = clock_now() + FINISHING_SECONDS; clock_now() < deadline; clock_sleep(0.002)) {
        if (errand_has_ended(&room->scan.errand) && errand_has_ended(&room->anchors.store.errand)) {
            return true;
        }
    }
    return false;
}

void xr_real_room_close(RealRoom *room) {
    xr_scan_close(&room->scan);
    xr_anchors_close(&room->anchors);
}
