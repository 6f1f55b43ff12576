#include "viewer/gestures.h"

#include "base/pose.h"
#include "viewer/actions.h"

static const double PINCH_SHAKE_SECONDS = 0.08;
static const float PINCH_SHAKE_DEGREES = 3; // A ray that has moved further was moved on purpose.
static const double HOLD_SECONDS = 0.35;
static const double DOUBLE_PINCH_SECONDS = 0.55; // From one closing to the next.
static const float CURSOR_SLACK_DEGREES = 0.5F;
static const float HAND_SLACK_DEGREES = 2;
static const float GAZE_SLACK_DEGREES = 4;
static const float NARROWEST_SPREAD = 0.05F;
static const double STRETCH_PER_STEP = 1.25;
static const float ROWS_PER_STEP = 3;

// How far a pinch may stray and still be in the same place.
static float slack_of(const HandInput *input, Source source) {
    if (source == SOURCE_GAZE) {
        return glm_rad(GAZE_SLACK_DEGREES);
    }
    return glm_rad(input->is_cursor ? CURSOR_SLACK_DEGREES : HAND_SLACK_DEGREES);
}

static Attention attention_on(Target target, Source source) {
    return (Attention){target.kind == TARGET_FRAME, target.run, target.x, source};
}

static void record_aim(Hand *hand, const HandInput *input, double now) {
    if (input->has_ray) {
        hand->aims[hand->aim_count++ % AIM_HISTORY] = (Aim){input->ray, now};
    } else {
        hand->aim_count = 0;
    }
}

// Closing the fingers shakes the ray, so a pinch takes the aim from just before it.
static Ray aim_before_pinch(const Hand *hand, const HandInput *input, double now) {
    Ray ray = input->ray;
    for (uint32_t age = 1; !input->is_cursor && age <= hand->aim_count && age <= AIM_HISTORY; age++) {
        const Aim *aim = &hand->aims[(hand->aim_count - age) % AIM_HISTORY];
        if (angle_between(aim->ray.direction, input->ray.direction) > glm_rad(PINCH_SHAKE_DEGREES) ||
            glms_vec3_distance(aim->ray.origin, input->ray.origin) > NARROWEST_SPREAD) {
            break;
        }
        ray = aim->ray;
        if (now - aim->time >= PINCH_SHAKE_SECONDS) {
            break;
        }
    }
    return ray;
}

static bool find_grip(const Viewer *viewer, const HandInput *input, vec3s *out_grip) {
    return input->has_ray && placement_cast_ray(&viewer->graph.placement, input->ray, THINNEST_BOX, out_grip);
}

static Pinch aim_pinch(const Viewer *viewer, const Hand *hand, const HandInput *input) {
    Pinch pinch = {.state = PINCH_UNDECIDED, .source = SOURCE_HAND, .started_at = input->pinch_changed_at};
    if (input->has_ray) {
        Ray aim = aim_before_pinch(hand, input, viewer->input->time);
        pinch.target = target_find(viewer, aim);
        pinch.direction = aim.direction;
        pinch.holds_graph = (pinch.target.kind == TARGET_FRAME || pinch.target.kind == TARGET_AREA) &&
                            find_grip(viewer, input, &pinch.grip);
    }
    Target gazed = gaze_pinch_target(viewer);
    if (!target_takes_pinch(pinch.target) && target_takes_pinch(gazed)) {
        pinch.target = gazed;
        pinch.source = SOURCE_GAZE;
        pinch.direction = viewer->gaze.smoothed_direction;
    }
    return pinch;
}

// A headset reports a pinch once a frame, so on slow frames the quickest double pinch takes longer.
static double double_pinch_seconds(const Viewer *viewer) {
    double frame_seconds = viewer->input->on_desktop ? 0 : viewer->input->time - viewer->gestures.updated_at;
    return DOUBLE_PINCH_SECONDS + 2 * fmin(frame_seconds, DOUBLE_PINCH_SECONDS / 2);
}

static void close_pinch(Viewer *viewer, Hand *hand, const HandInput *input) {
    Pinch *pinch = &hand->pinch;
    Pinch tap = viewer->gestures.last_tap;
    viewer->gestures.last_tap.state = PINCH_OPEN;
    *pinch = aim_pinch(viewer, hand, input);

    if (tap.state != PINCH_OPEN && tap.source == pinch->source &&

        pinch->started_at - tap.started_at <= double_pinch_seconds(viewer) &&
        angle_between(tap.direction, pinch->direction) <= slack_of(input, tap.source)) {
        pinch->state = PINCH_SPENT;
        action_zoom_to(viewer, attention_on(tap.target, tap.source));
    } else if (pinch->target.kind == TARGET_BUTTON) {
        pinch->state = PINCH_SPENT;
        command_run(viewer, pinch->target.command, pinch->source);
    }
}

static void select_target(Viewer *viewer, Pinch *pinch) {
    if (pinch->target.kind == TARGET_FRAME && !pinch->has_selected) {
        action_select(viewer, attention_on(pinch->target, pinch->source));
        pinch->has_selected = true;
    }
}

static void hold_pinch(Viewer *viewer, Pinch *pinch, const HandInput *input) {
    vec3s grip;
    if (pinch->holds_graph && find_grip(viewer, input, &grip)) {
        vec3s origin = placement_point_to_graph(&viewer->graph.placement, input->ray.origin);
        float strayed = angle_between(glms_vec3_sub(grip, origin), glms_vec3_sub(pinch->grip, origin));
        if (strayed > slack_of(input, pinch->source)) {
            pinch->state = PINCH_DRAGGING;
            return;
        }
    }
    // A hand gets no click to feel, so one that holds still is answered without waiting for it to open.
    if (!input->is_cursor && viewer->input->time - pinch->started_at >= HOLD_SECONDS) {
        select_target(viewer, pinch);
    }
}

static void end_pinch(Viewer *viewer, Pinch *pinch, bool completed) {
    if (pinch->state == PINCH_DRAGGING) {
        action_move_to(viewer, viewer->graph.navigation.target, SOURCE_HAND);
    } else if (pinch->state == PINCH_UNDECIDED && completed && pinch->target.kind == TARGET_FRAME) {
        select_target(viewer, pinch);
        viewer->gestures.last_tap = *pinch;
    }
    pinch->state = PINCH_SPENT;
}

static void update_pinch(Viewer *viewer, HandSide side) {
    const HandInput *input = &viewer->input->hands[side];
    Hand *hand = &viewer->gestures.hands[side];
    Pinch *pinch = &hand->pinch;
    bool lost_ray = pinch->source == SOURCE_HAND && !input->has_ray;
    if (viewer->input->focus_lost || (pinch->state != PINCH_OPEN && lost_ray)) {
        end_pinch(viewer, pinch, false);
    } else if (input->pinching && pinch->state == PINCH_OPEN) {
        viewer->gestures.left_leads = side == HAND_LEFT;
        close_pinch(viewer, hand, input);
    } else if (input->pinching && pinch->state == PINCH_UNDECIDED) {
        hold_pinch(viewer, pinch, input);
    }
    if (!input->pinching) {
        end_pinch(viewer, pinch, true);
        pinch->state = PINCH_OPEN;
    }
    record_aim(hand, input, viewer->input->time);
}

static bool holds_graph(const Pinch *pinch) {
    return pinch->holds_graph && (pinch->state == PINCH_UNDECIDED || pinch->state == PINCH_DRAGGING);
}

// Keeps the points that the pinches hold under their rays: one pans and scrolls, and two also stretch.
static void drag(Viewer *viewer) {
    Graph *graph = &viewer->graph;
    vec3s from[HAND_COUNT];
    vec3s to[HAND_COUNT];
    int count = 0;
    for (int side = 0; side < HAND_COUNT; side++) {
        Pinch *pinch = &viewer->gestures.hands[side].pinch;
        if (holds_graph(pinch) && find_grip(viewer, &viewer->input->hands[side], &to[count])) {
            pinch->state = PINCH_DRAGGING;
            from[count] = pinch->grip;
            pinch->grip = to[count++];
        }
    }
    if (count == 0) {
        return;
    }
    vec3s middle_from = glms_vec3_center(from[0], from[count - 1]);
    vec3s middle_to = glms_vec3_center(to[0], to[count - 1]);
    float width = graph->placement.width;
    uint64_t total = graph->tree->nodes[0].total;
    View view = graph->navigation.shown;
    if (count == 2) {
        float factor = fmaxf(fabsf(to[1].x - to[0].x), NARROWEST_SPREAD) /
                       fmaxf(fabsf(from[1].x - from[0].x), NARROWEST_SPREAD);
        navigation_begin_stretch(&graph->navigation);
        view.range = weight_range_stretch(view.range, factor, middle_from.x / width, total);
    }
    view.range = weight_range_pan(view.range, (middle_from.x - middle_to.x) / width, total);
    double highest = view.scroll + graph->rows_above;
    view.scroll = fmax(fmin(view.scroll + (middle_from.y - middle_to.y) / ROW_HEIGHT, highest), 0);
    navigation_jump(&graph->navigation, view);
}

static void turn_wheel(Viewer *viewer) {
    const FrameInput *input = viewer->input;
    Gestures *gestures = &viewer->gestures;
    if (input->stretch_steps != 0) {
        vec3s point;
        bool aimed = find_grip(viewer, &input->hands[HAND_RIGHT], &point);
        float pivot = aimed ? glm_clamp_zo(point.x / viewer->graph.placement.width) : 0.5F;
        action_stretch_about(viewer, pow(STRETCH_PER_STEP, input->stretch_steps), pivot, SOURCE_HAND);
    }
    // A touchpad sends fractions of a step, which must add up.
    gestures->unscrolled_rows += input->scroll_steps * ROWS_PER_STEP;
    float rows = truncf(gestures->unscrolled_rows);
    if (rows != 0) {
        gestures->unscrolled_rows -= rows;
        action_scroll(viewer, (Invocation){SOURCE_HAND, rows});
    }
}

void gestures_update(Viewer *viewer) {
    update_pinch(viewer, HAND_LEFT);
    update_pinch(viewer, HAND_RIGHT);
    if (gestures_dragging(&viewer->gestures)) {
        drag(viewer);
    }
    if (viewer->graph.tree) {
        turn_wheel(viewer);
    }
    viewer->gestures.updated_at = viewer->input->time;
}

void gestures_inspect(Viewer *viewer) {
    Gestures *gestures = &viewer->gestures;
    Attention attention = attention_on(viewer->gaze.target, SOURCE_GAZE);
    // The leading hand comes last, and so has the say.
    for (int turn = 0; turn < HAND_COUNT; turn++) {
        int side = gestures->left_leads ? HAND_COUNT - 1 - turn : turn;
        const HandInput *input = &viewer->input->hands[side];
        Hand *hand = &gestures->hands[side];
        bool aims = input->has_ray && !viewer->input->focus_lost;
        hand->target = aims ? target_find(viewer, input->ray) : (Target){.kind = TARGET_NONE};
        if (hand->pinch.state == PINCH_UNDECIDED && hand->pinch.target.kind == TARGET_FRAME) {
            attention = attention_on(hand->pinch.target, hand->pinch.source);
        } else if (target_takes_pinch(hand->target)) {
            attention = attention_on(hand->target, SOURCE_HAND);
        }
    }
    // Frames that slide past a ray are not being looked at.
    attention.active = attention.active && !gestures_dragging(gestures) && !viewer->graph.navigation.gliding;
    action_inspect(viewer, attention);
}

static bool any_pinch_is(const Gestures *gestures, PinchState state) {
    return gestures->hands[HAND_LEFT].pinch.state == state ||
           gestures->hands[HAND_RIGHT].pinch.state == state;
}

bool gestures_dragging(const Gestures *gestures) {
    return any_pinch_is(gestures, PINCH_DRAGGING);
}

bool gestures_undecided(const Gestures *gestures) {
    return any_pinch_is(gestures, PINCH_UNDECIDED);
}

void gestures_forget_targets(Gestures *gestures) {
    gestures->last_tap.state = PINCH_OPEN;
    for (int side = 0; side < HAND_COUNT; side++) {
        Pinch *pinch = &gestures->hands[side].pinch;
        pinch->state = pinch->state == PINCH_OPEN ? PINCH_OPEN : PINCH_SPENT;
    }
}
