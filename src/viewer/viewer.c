#include "viewer/viewer.h"

#include "room/geometry.h"
#include "viewer/actions.h"
#include "viewer/draw.h"

#include <stdlib.h>

static bool allocate_list(DrawList *list, Error *error) {
    list->room_boxes = malloc(DRAW_MAX_ROOM_BOXES * sizeof(DrawBox));
    list->boxes = malloc(DRAW_MAX_BOXES * sizeof(DrawBox));
    list->shapes = malloc(DRAW_MAX_SHAPES * sizeof(DrawShape));
    list->glyphs = malloc(DRAW_MAX_GLYPHS * sizeof(DrawGlyph));
    return (list->room_boxes && list->boxes && list->shapes && list->glyphs) || FAIL_OUT_OF_MEMORY(error);
}

static bool set_up(Viewer *viewer, Error *error) {
    const ViewerOptions *options = &viewer->options;
    viewer->font = font_create(error);
    if (!viewer->font) {
        return false;
    }
    font_prepare(viewer->font, INTERFACE_CHARACTERS);
    font_prepare(viewer->font, options->title);
    if (options->loading) {
        return allocate_list(&viewer->list, error);
    }
    font_prepare(viewer->font, options->profile->event);
    return allocate_list(&viewer->list, error) &&
           graph_build(&viewer->graph, options->profile, options->measure, error) &&
           labels_build(&viewer->labels, options->profile, viewer->font, error) &&
           palette_build(&viewer->palette, viewer->graph.tree, error);
}

Viewer *viewer_create(const ViewerOptions *options, Error *error) {
    Viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer) {
        error_format(error, ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    viewer->options = *options;
    if (!set_up(viewer, error)) {
        viewer_destroy(viewer);
        return NULL;
    }
    return viewer;
}

void viewer_destroy(Viewer *viewer) {
    if (viewer) {
        free(viewer->list.room_boxes);
        free(viewer->list.boxes);
        free(viewer->list.shapes);
        free(viewer->list.glyphs);
        palette_free(&viewer->palette);
        labels_free(&viewer->labels);
        graph_free(&viewer->graph);
        font_destroy(viewer->font);
        free(viewer);
    }
}

// Hangs the graph on the wall ahead: at the start, on recentring, and when the surfaces change.
static void follow_room(Viewer *viewer) {
    const FrameInput *input = viewer->input;
    bool reported = input->room && input->room->surface_count > 0;
    if (viewer->placed && !input->recentred && reported == viewer->room_is_reported &&
        (!reported || input->room->revision == viewer->room.revision)) {
        return;
    }
    if (reported) {
        viewer->room = *input->room;
    } else {
        viewer->room = viewer->options.fallback_room->room;
        room_move_around(&viewer->room, viewer->options.fallback_room->start, input->head);
    }
    viewer->room_is_reported = reported;
    viewer->placed = true;
    graph_place(&viewer->graph, placement_ahead(&viewer->room, input->head));
    graph_update(&viewer->graph, input->head.position, input->time);

    gestures_forget_targets(&viewer->gestures);
    viewer->widgets.count = 0;
    viewer->selected_card.placed = false;
    viewer->inspected_card.placed = false;
    viewer->help.placed = false;
    report(viewer, EVENT_PLACE, SOURCE_COMMAND, (NodeRun){0});
}

static bool run_commands(Viewer *viewer, Error *error) {
    const FrameInput *input = viewer->input;
    for (uint32_t i = 0; i < input->key_count; i++) {
        command_run_key(viewer, input->keys[i]);
    }
    for (uint32_t i = 0; i < input->command_count; i++) {
        if (!command_run_line(viewer, input->commands[i], error)) {
            return false;
        }
    }
    return true;
}

static void draw(Viewer *viewer) {
    const FrameInput *input = viewer->input;
    DrawList *list = &viewer->list;
    list->room_box_count = list->box_count = list->shape_count = list->glyph_count = 0;
    list->atlas = font_atlas(viewer->font);
    list->add_to_room = input->simulated && input->blend == BLEND_ADDITIVE;
    viewer->widgets.count = 0;

    if (input->simulated || input->blend == BLEND_OPAQUE) {
        draw_room(viewer);
    }
    // Far things first, so that the soft edges of near ones blend over them.
    if (viewer->options.loading) {
        draw_loading(viewer);
    } else {
        draw_bar(viewer);
        draw_graph(viewer);
    }
    draw_cards(viewer);
    if (!viewer->options.loading) {
        draw_help(viewer);
    }
    draw_pointers(viewer);
}

bool viewer_update(Viewer *viewer, const FrameInput *input, ViewerFrame *out_frame, Error *error) {
    viewer->input = input;
    viewer->event_count = 0;

    // Input acts on the last frame's boxes, as those are what the user saw.
    follow_room(viewer);
    gaze_update(viewer);
    gestures_update(viewer);
    bool ok = run_commands(viewer, error);

    bool boxes_moved = graph_update(&viewer->graph, input->head.position, input->time);
    gestures_inspect(viewer);
    cards_update(viewer);
    uint32_t widgets_before = viewer->widgets.count;
    draw(viewer);

    // After a change, rays need one more frame to meet the widgets where they now are.
    bool changed = boxes_moved || viewer->event_count > 0 || viewer->widgets.count != widgets_before;
    bool waiting = viewer->options.loading || viewer->graph.navigation.gliding ||
                   gestures_undecided(&viewer->gestures) || (viewer->gaze.tracked && !viewer->gaze.resting);
    *out_frame = (ViewerFrame){&viewer->list, viewer->events, viewer->event_count, !changed && !waiting};
    viewer->input = NULL;
    return ok;
}
