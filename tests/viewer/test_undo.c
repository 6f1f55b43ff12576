// Seeded runs of arbitrary commands and pinches.
#include "base/array.h"
#include "viewer/rig.h"

#include <stdio.h>

static const char *const COMMANDS[] = {
    "child",      "child",      "heaviest",      "next",         "parent",      "zoom",       "magnify",
    "back",       "forward",    "reset",         "deeper",       "stretch 3",   "pan 0.4",    "crumb 2",
    "order",      "icicle",     "invert",        "collapse",     "callers",     "callees",    "whole",
    "focus",      "hide",       "hide-module",   "unfilter",     "unfilter 1",  "search 1",   "find-this",
    "find-hot 2", "next-match", "focus-matches", "clear-search", "place walls", "place desk", "place floor",
    "place arc",  "place wall", "grow",          "shrink",       "pull",        "close",      "graph 1",
    "graph 2",    "pin a note", "unpin",         "show-pin",     "show-pin 1",  "table",      "table-row 3",
    "source",     "clear",
};

static void assert_finite(const DrawList *list) {
    for (const DrawBox *box = list->boxes; box < list->boxes + list->box_count; box++) {
        require(glms_vec3_isvalid(box->center) && glms_vec3_min(box->half_size) >= 0);
    }
    for (const DrawShape *shape = list->shapes; shape < list->shapes + list->shape_count; shape++) {
        require(glms_vec3_isvalid(shape->center) && glms_vec3_isvalid(shape->half_right));
    }
}

// Of where every box of every graph is.
static double fingerprint(const Rig *rig) {
    double sum = rig->viewer->scene.pin_count + 100.0 * rig->viewer->scene.search.kind;
    for (const Graph *graph = rig->viewer->graphs; graph < rig->viewer->graphs + MAX_GRAPHS; graph++) {
        View view = graph->navigation.shown;
        sum += graph->tree ? graph->tree->node_count + view.scroll + log(view.range.length) +
                                 log1p((double)view.range.origin) +
                                 glms_vec3_dot(graph_point(graph, 1,
                                                           graph->panes[0].boxes[0].cell.top *
                                                               (float)(graph->panes[0].spans.count > 0),
                                                           0),
                                               vec3_of(1, 2, 3))
                           : 0;
    }
    return sum;
}

static void settle(Rig *rig, const char *command) {
    rig->input.commands[rig->input.command_count++] = command;
    for (int frame = 0; frame == 0 || !rig->frame.settled; frame++) {
        require(frame < 100);
        rig->input.time += 0.1;
        rig_step(rig);
        assert_finite(rig->frame.list);
    }
}

TEST(undo_retraces_every_change_and_redo_repeats_it) {
    for (uint64_t seed = 0; seed < 25; seed++) {
        Random random = {seed};
        Rig *rig = (seed % 2 ? rig_create : rig_create_in_room)(random_profile(&random, 200));
        const History *history = &rig->viewer->history;
        double seen[MAX_UNDO_STEPS] = {0};
        seen[history->end] = fingerprint(rig);
        for (int step = 0; step < 60; step++) {
            const char *command = COMMANDS[random_below(&random, COUNT_OF(COMMANDS))];
            uint64_t before = history->end;
            settle(rig, command);
            if (history->end > before + 1 ||
                (history->end == before && fabs(fingerprint(rig) - seen[before]) > 1e-3 &&
                 strncmp(command, "show-pin", 8) != 0)) {
                fail_msg("seed %u: `%s` is not one step", (unsigned)seed, command);
            }
            seen[history->end] = fingerprint(rig);
        }
        assert_true(history->end > 8);
        while (history_can_undo(history)) {
            settle(rig, "undo");
            assert_near(fingerprint(rig), seen[history->end], 1e-3);
        }
        while (history_can_redo(history)) {
            settle(rig, "redo");
            assert_near(fingerprint(rig), seen[history->end], 1e-3);
        }
        rig_destroy(rig);
    }
}

TEST(a_turn_of_the_wheel_and_a_typed_search_are_one_step_each) {
    Rig *rig = rig_create(sample_profile(SMALL_PROFILE));
    for (int notch = 0; notch < 5; notch++) {
        rig->input.stretch_steps = 1;
        rig_wait(rig, 0.05);
    }
    rig_type(rig, "/parse\n");
    assert_int_equal(rig->viewer->history.end, 3);
    rig_destroy(rig);
}

TEST(only_the_last_hundred_steps_are_kept) {
    Rig *rig = rig_create(tower_profile(300));
    for (int step = 0; step < 260; step++) {
        settle(rig, step < 130 ? "scroll 1" : "undo");
    }
    assert_near(rig_view(rig).scroll, 130 - MAX_UNDO_STEPS, 0);
    rig_destroy(rig);
}

// Nothing waits for the worker here, so trees arrive in the middle of drags, typing and other jobs.
TEST(no_order_of_input_breaks_it) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        Random random = {seed};
        Rig *rig = (seed % 2 ? rig_create : rig_create_in_room)(random_profile(&random, 400));
        rig->never_waits = true;
        for (int frame = 0; frame < 1500; frame++) {
            const Widgets *widgets = &rig->viewer->widgets;
            HandSide side = (HandSide)random_below(&random, 2);
            uint32_t choice = random_below(&random, 12);
            if (choice < 2) {
                rig->input.commands[rig->input.command_count++] =
                    COMMANDS[random_below(&random, COUNT_OF(COMMANDS))];
            } else if (choice == 2) {
                rig->input.keys[rig->input.key_count++] =
                    command_get((CommandId)(1 + random_below(&random, COMMAND_COUNT - 1)))->keys[0];
            } else if (choice < 6 && widgets->count > 0) {
                const Widget *widget = &widgets->items[random_below(&random, widgets->count)];
                rig_aim(rig, side,
                        pose_point_to_world(widget->pose, vec3_of(rect_middle_x(widget->rect),
                                                                  rect_middle_y(widget->rect), 0)));
            } else if (choice < 8) {
                rig_aim(rig, side,
                        rig_point(rig, random_between(&random, 0, 1), random_between(&random, 0, 6)));
                rig_look(rig, rig_point(rig, random_between(&random, 0, 1), 1));
            } else if (choice < 11) {
                rig->input.hands[side].pinching = !rig->input.hands[side].pinching;
                rig->input.hands[side].pinch_changed_at = rig->input.time;
            } else {
                rig->input.stretch_steps = random_between(&random, -3, 3);
                rig->input.recentred = frame % 7 == 0;
            }
            rig_step(rig);
            assert_finite(rig->frame.list);
        }
        rig_destroy(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_retraces_every_change_and_redo_repeats_it),
        cmocka_unit_test(a_turn_of_the_wheel_and_a_typed_search_are_one_step_each),
        cmocka_unit_test(only_the_last_hundred_steps_are_kept),
        cmocka_unit_test(no_order_of_input_breaks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
