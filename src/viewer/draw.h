// Each part of the picture adds itself to the viewer's DrawList.
#pragma once

#include "viewer/state.h"
#include "viewer/theme.h"

// The characters beyond ASCII that the viewer's own text uses.
#define INTERFACE_CHARACTERS ELLIPSIS "×←→↑↓▲▼·µ−"

void draw_room(Viewer *viewer);
void draw_graph(Viewer *viewer);
void draw_bar(Viewer *viewer);
void draw_loading(Viewer *viewer);
void draw_cards(Viewer *viewer);
void draw_help(Viewer *viewer);
void draw_pointers(Viewer *viewer);

static inline Canvas graph_canvas(Viewer *viewer) {
    return canvas_at(&viewer->list, viewer->font, viewer->graph.placement.pose,
                     viewer->graph.placement.scale);
}
