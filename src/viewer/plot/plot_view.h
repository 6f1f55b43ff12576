// The access plot in the room. Like the flame chart, it takes the upper rows of the first graph's place and
// is laid out in that graph's space. Each trace has a pane, and all panes have the same scales.
#pragma once

#include "analysis/memory/plot_level.h"
#include "profile/builder.h"
#include "text/fit.h"
#include "viewer/input/targets.h"
#include "viewer/plot/aliasing.h"
#include "viewer/ui/floating.h"

#define NO_PLOT_MESSAGE "This profile has no data addresses, so it has no memory plot."
#define PLOT_PICK_HEIGHT 0.006F // Rays meet the plot there.
#define PLOT_RELIEF 0.022F      // How far the densest cell is raised above the sparsest.

enum {
    PLOT_LEVELS = 4,
    PLOT_CARD_ROWS = 4,
    PLOT_CARD_CALLERS = 6,
};

// A part of both axes. The second is in places, which mean nothing on another axis.
typedef struct PlotWindow {
    WeightRange accesses, addresses;
} PlotWindow;

// A rectangle on the axes.
typedef struct PlotArea {
    double first, end, bottom, top;
} PlotArea;

// Where its parts are. The first two span all panes, and the labels of the regions lie left of them.
typedef struct PlotLayout {
    Rect cells, calls, bar;
    Rect whole;    // Around those and the labels.
    Rect controls; // Around the labels and the bar's first buttons.
    uint32_t call_rows;
    bool can_grow;
    float pane_width, pane_pitch;
} PlotLayout;

typedef struct BinnedLevel {
    PlotQuery query;
    uint64_t path_hash; // The path itself is gone once the level is made.
    PlotLevel level;
} BinnedLevel;

typedef enum PlotSpotKind {
    SPOT_NOTHING,
    SPOT_ACCESSES,
    SPOT_CALL,
} PlotSpotKind;

// A cell, one access or a call.
typedef struct PlotSpot {
    PlotSpotKind kind;
    uint32_t pane;
    const Profile *profile;
    uint32_t node; // The call's, or that of the first access.
    RowSpan rows;
    double bottom, top; // These two for accesses.
    PlotCell cell;
    uint32_t call_row;
} PlotSpot;

typedef struct PlotCard {
    PlotSpot spot; // That the rest is about; the card is hidden unless it is accesses.
    Rect cell;
    FloatingPanel panel;
    float height;
    Line title;
    const char *headings[PLOT_CARD_ROWS];
    Line rows[PLOT_CARD_ROWS];
    uint32_t row_count, stack_count;
    Line stack[PLOT_CARD_CALLERS];
} PlotCard;

typedef struct PlotDrag {
    bool is_selecting;
    bool is_on_cells;
    bool has_two_hands;
    uint32_t pane;
    vec3s from[HAND_COUNT]; // Of the first pinch and any second. A selection keeps its first corner here.
    AccessBox box;
} PlotDrag;

typedef struct PlotView {
    uint32_t first_file, file_count;       // None if no file has addresses.
    const Profile *profiles[MAX_VERSIONS]; // As the latest level has them.
    uint64_t length;                       // Of the longest trace.
    uint32_t depth;                        // Of the deepest stack.
    PlotAxis axis;
    bool has_failed, lacks_symbols;

    PlotLayout layout;
    bool has_cache_lines; // As last drawn.
    Navigation accesses, addresses;
    PlotSpot pointed, picked;
    PlotCard card;
    PlotDrag drag;
    Aliasing aliasing;
    const CallTree *homed_tree; // The first graph's home was found for these two.
    uint32_t homed_rows;

    // These are NULL until there is one. The worker fills one that is none of them.
    const BinnedLevel *latest, *previous, *whole;
    const BinnedLevel *drawn;
    BinnedLevel levels[PLOT_LEVELS];
    uint32_t lit_path[MAX_STACK_DEPTH];
} PlotView;

static inline bool grip_is_on_plot(Grip grip) {
    return grip.kind == GRIP_PLOT;
}

static inline double range_start(WeightRange range) {
    return (double)range.origin + range.offset;
}

// plot_derive.c
bool plot_set_up(Viewer *viewer, Error *error);
// With its stacks repaired if the scene says so. The worker must be idle.
const Profile *plot_profile(const Viewer *viewer, uint32_t pane);
// The scene's filters as they apply to the plot's files.
Filters plot_filters(const Viewer *viewer);
bool plot_job_run(Job *job);
// Starts a job if the level lags behind, and returns whether it did. The worker must be idle.
bool plot_request(Viewer *viewer);
void plot_take(Viewer *viewer, const Job *job);

// plot_view.c
bool plot_is_open(const Viewer *viewer);
// Of the first graph's rows.
float plot_share(const Viewer *viewer);
// Call once the graph has lent its rows. Returns whether anything moved.
bool plot_update(Viewer *viewer);
PlotWindow plot_whole(const PlotView *plot);
// The scene's, within the traces.
PlotWindow plot_target(const Viewer *viewer);
PlotWindow plot_shown(const PlotView *plot);
PlotGrid plot_grid_for(const PlotView *plot, PlotWindow window);
// How bad it is for a card to hide that part of the first graph's plane.
float plot_covering_cost(const Viewer *viewer, Rect hidden);

// plot_pick.c. Between the graph's space and the plot's axes, as they are shown.
Rect plot_pane_rect(const PlotView *plot, uint32_t pane);
uint32_t plot_pane_at(const PlotView *plot, float x);
// These two are kept within the pane.
float plot_x_of(const PlotView *plot, uint32_t pane, double access);
float plot_y_of(const PlotView *plot, double place);
double plot_access_at(const PlotView *plot, uint32_t pane, float x);
double plot_place_at(const PlotView *plot, float y);
Rect plot_call_rect(const PlotView *plot, uint32_t pane, RowSpan rows, uint32_t call_row);
// Within the traces.
PlotArea plot_area_of(const PlotView *plot, AccessBox box);
// It has no area if it is out of view.
Rect plot_spot_rect(const PlotView *plot, const PlotSpot *spot);
PlotSpot plot_spot_of_access(const PlotView *plot, uint32_t pane, size_t row);
// What is at the point, or else near it.
PlotSpot plot_spot_at(const PlotView *plot, vec3s point);
vec3s plot_point_of(const Viewer *viewer, const Target *target);
void plot_point(Viewer *viewer, Target target);

// plot_graph_home.c. Call once the first graph is updated.
void plot_update_graph_home(Viewer *viewer);

// plot_focus.c. An access in the window that is worth closing in on, or nothing if it is blank.
PlotSpot plot_focus(const Viewer *viewer, PlotWindow window, vec2s factors);

// act_plot.c
void plot_move(Viewer *viewer, PlotWindow window);
// About a point of the axes.
PlotWindow plot_stretched(const Viewer *viewer, PlotWindow window, vec2s factors, double access,
                          double place);
void plot_select(Viewer *viewer, AccessBox box);
AccessBox plot_selection(const Viewer *viewer);
CommandAction act_plot, act_plot_tall, act_plot_drag, act_plot_reset, act_plot_magnify, act_plot_stretch,
    act_plot_stretch_addresses, act_plot_pan, act_plot_scroll, act_plot_depth, act_plot_select,
    act_plot_region, act_plot_zoom, act_plot_access;
CommandTest shows_plot, has_plot, is_plot_tall, drags_plot_so, is_plot_zoomed, can_magnify_plot,
    can_shift_plot_depth, can_select_accesses, has_plot_region, has_plot_selection;

// plot_gestures.c
void plot_tap(Viewer *viewer, const Target *target, Source source);
void plot_double_tap(Viewer *viewer, const Target *target);
void plot_turn_wheel(Viewer *viewer, const Target *target, double factor, double address_factor);
void plot_hold_begin(Viewer *viewer, const Target *target);
void plot_hold_move(Viewer *viewer, Ray ray);
void plot_hold_end(Viewer *viewer, bool is_completed);

// plot_card.c
void plot_card_update(Viewer *viewer);
bool plot_card_is_hit(const Viewer *viewer, Ray ray);
void draw_plot_card(Viewer *viewer);

// draw_plot.c
void draw_plot(Viewer *viewer);
Color plot_color(uint32_t shade, uint32_t density);
// draw_plot_axes.c: the regions with their labels and cache lines, the ruler and the titles.
void draw_plot_axes(Viewer *viewer, const Canvas *canvas);
// draw_plot_bar.c
void draw_plot_bar(Viewer *viewer, const Canvas *canvas);
