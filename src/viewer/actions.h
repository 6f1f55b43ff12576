// What commands and gestures do to the viewer. Each reports its event.
#pragma once

#include "viewer/commands.h"
#include "viewer/state.h"

void report(Viewer *viewer, EventKind kind, Source source, NodeRun run);

void action_inspect(Viewer *viewer, Attention attention);
void action_select(Viewer *viewer, Attention attention);
// Takes the heaviest frame of that name, or of that stack's end if it is names joined by `;`.
bool action_select_named(Viewer *viewer, const char *name);
void action_zoom_to(Viewer *viewer, Attention attention);
// `pivot` stays where it is: a position from 0 to 1.
void action_stretch_about(Viewer *viewer, double factor, double pivot, Source source);
// Glides to the nearest tidy view.
void action_move_to(Viewer *viewer, View view, Source source);

// The rows of the command table.
void action_clear(Viewer *viewer, Invocation invocation);
void action_zoom(Viewer *viewer, Invocation invocation);
void action_back(Viewer *viewer, Invocation invocation);
void action_reset(Viewer *viewer, Invocation invocation);
void action_parent(Viewer *viewer, Invocation invocation);
void action_child(Viewer *viewer, Invocation invocation);
void action_sibling(Viewer *viewer, Invocation invocation);
void action_page(Viewer *viewer, Invocation invocation);
void action_scroll(Viewer *viewer, Invocation invocation);
void action_pan(Viewer *viewer, Invocation invocation);
void action_stretch(Viewer *viewer, Invocation invocation);
void action_toggle_idle(Viewer *viewer, Invocation invocation);
void action_toggle_help(Viewer *viewer, Invocation invocation);
void action_cancel(Viewer *viewer, Invocation invocation);

bool can_zoom(const Viewer *viewer);
bool can_go_back(const Viewer *viewer);
bool can_reset(const Viewer *viewer);
bool has_parent(const Viewer *viewer);
bool has_child(const Viewer *viewer);
bool has_previous(const Viewer *viewer);
bool has_next(const Viewer *viewer);
bool has_rows_above(const Viewer *viewer);
bool has_rows_below(const Viewer *viewer);
bool can_toggle_idle(const Viewer *viewer);
