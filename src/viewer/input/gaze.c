#include "viewer/input/gaze.h"

#include "base/pose.h"
#include "viewer/state.h"

static const double REST_SECONDS = 0.2;
static const float REST_DEGREES = 1.5F; // The accuracy of HoloLens 2's eye tracker.
static const double SMOOTHING_SECONDS = 0.08;

static Ray smoothed_ray(const Viewer *viewer) {
    return (Ray){viewer->input->gaze.ray.origin, viewer->gaze.smoothed_direction};
}

void gaze_update(Viewer *viewer) {
    const FrameInput *input = viewer->input;
    Gaze *gaze = &viewer->gaze;
    vec3s direction = input->gaze.ray.direction;
    if (input->gaze.source == GAZE_NONE || input->focus_lost) {
        *gaze = (Gaze){0};
        return;
    }
    if (!gaze->tracked || angle_between(direction, gaze->rest_direction) > glm_rad(REST_DEGREES)) {
        gaze->tracked = true;
        gaze->rest_direction = direction;
        gaze->rest_started_at = input->time;
        gaze->smoothed_direction = direction;
    } else {
        float share = (float)(1 - exp((gaze->updated_at - input->time) / SMOOTHING_SECONDS));
        gaze->smoothed_direction =
            glms_vec3_normalize(glms_vec3_lerp(gaze->smoothed_direction, direction, share));
    }
    gaze->updated_at = input->time;
    gaze->resting = input->time - gaze->rest_started_at >= REST_SECONDS;

    // Reading the card is no wish to inspect what lies behind it.
    bool reads_card = gaze->target.kind == TARGET_FRAME && viewer->inspected.source == SOURCE_GAZE &&
                      card_is_hit(&viewer->inspected_card, smoothed_ray(viewer));
    reads_card =
        reads_card || (gaze->target.kind == TARGET_CHART && chart_card_is_hit(viewer, smoothed_ray(viewer)));
    reads_card =
        reads_card || (grip_is_on_plot(gaze->target.grip) && plot_card_is_hit(viewer, smoothed_ray(viewer)));
    if (gaze->resting && !reads_card) {
        gaze->target = target_find(viewer, smoothed_ray(viewer));
    }
}

Target gaze_pinch_target(const Viewer *viewer) {
    const Gaze *gaze = &viewer->gaze;
    return gaze->tracked && !gaze->resting ? target_find(viewer, smoothed_ray(viewer)) : gaze->target;
}
