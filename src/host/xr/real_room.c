#include "host/xr/real_room.h"

#include "base/clock.h"

static const double FINISHING_SECONDS = 0.5;
static const double PATIENCE_SECONDS = 15;

void xr_real_room_open(RealRoom *room, Runtime *runtime, XrSession session) {
    room->warnings = &runtime->warnings;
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

static void tell_if_waiting(RealRoom *room, XrTime time, bool is_tracking, FrameInput *input) {
    if (is_tracking || !room->last_tracking_time) {
        room->last_tracking_time = time;
    }
    bool is_of_use = room->scan.stage != SCAN_OFF || room->anchors.session;
    if (is_of_use && xr_seconds(time - room->last_tracking_time) > PATIENCE_SECONDS &&
        !room->has_told_of_waiting && !input->room_notice) {
        input->room_notice =
            input->focus_lost
                ? "Walls and anchors wait for the headset to give flamewalk the focus; close any system menu."
                : "Walls and anchors wait for the headset to track its position; light the room, and look "
                  "around.";
        room->has_told_of_waiting = true;
    }
}

void xr_real_room_update(RealRoom *room, const AnchorWishes *wishes, const World *world, XrTime time,
                         bool is_tracking, FrameInput *input) {
    xr_scan_update(&room->scan, world, time, is_tracking, input);
    xr_anchors_update(&room->anchors, wishes, world, time, is_tracking, input);
    tell_if_waiting(room, time, is_tracking, input);
    // The viewer shows no notice while a profile loads.
    if (input->room_notice) {
        warnings_add(room->warnings, "%s", input->room_notice);
    }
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
