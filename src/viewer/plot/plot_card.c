// The card of the access, or the cell of accesses, that is pointed at on the plot.
#include "analysis/memory/access_text.h"
#include "base/pose.h"
#include "profile/ranges.h"
#include "viewer/chart/view_parts.h"
#include "viewer/draw/draw.h"

#include <stdio.h>

static const float WIDTH = 0.64F;
static const float VALUE_LEFT = 0.2F;
static const float GAP = 0.07F;
static const float RISE = 0.12F;
static const float LINE_PITCH = 0.038F;
static const float VALUE_EMS = (WIDTH - VALUE_LEFT - CARD_PADDING) / SMALL_TEXT_SIZE;

static void add_row(const Viewer *viewer, PlotCard *card, const char *heading, const char *text) {
    card->headings[card->row_count] = heading;
    fit_line(viewer->font, text, strlen(text), VALUE_EMS, &card->rows[card->row_count++]);
}

static void add_name_of(const Viewer *viewer, PlotCard *card, uint64_t address) {
    const NamedRange *range = profile_range_at(card->spot.profile, address);
    char text[LINE_SIZE];
    if (range) {
        snprintf(text, sizeof text, range->kind == RANGE_GLOBAL ? "%.200s + %s" : "%.200s", range->name,
                 format_count(address - range->start).text);
        add_row(viewer, card, "In", text);
    }
}

static void write_access(const Viewer *viewer, PlotCard *card) {
    static const char *const kinds[] = {[ACCESS_UNKNOWN] = "Access",
                                        [ACCESS_LOAD] = "Load",
                                        [ACCESS_STORE] = "Store",
                                        [ACCESS_MODIFY] = "Modify"};
    size_t row = card->spot.rows.first;
    uint64_t address = card->spot.profile->samples.address[row];
    Access access = card->spot.profile->samples.access[row];
    uint32_t offset = (uint32_t)(address % CACHE_LINE_SIZE);
    char text[160];
    snprintf(card->title.text, sizeof card->title.text, access_size(access) > 0 ? "%s of %s" : "%s",
             kinds[access_kind(access)], format_counted(access_size(access), "byte").text);
    add_row(viewer, card, "Number", format_count(row).text);
    add_row(viewer, card, "Address", format_address(address).text);
    add_name_of(viewer, card, address);
    snprintf(text, sizeof text, "%s + %u%s", format_address(address - offset).text, offset,
             offset + access_size(access) > CACHE_LINE_SIZE ? ", and the next" : "");
    add_row(viewer, card, "Cache line", text);
}

static void write_cell(const Viewer *viewer, PlotCard *card) {
    const PlotSpot *spot = &card->spot;
    MemorySpan span = plot_axis_span(&viewer->plot.axis, spot->bottom, spot->top);
    char text[160];
    snprintf(card->title.text, sizeof card->title.text, "%s accesses",
             format_count(spot->cell.accesses).text);
    if (spot->cell.loads + spot->cell.stores > 0) {
        snprintf(text, sizeof text, "%s, %s", format_counted(spot->cell.loads, "load").text,
                 format_counted(spot->cell.stores, "store").text);
        add_row(viewer, card, "Kinds", text);
    }
    snprintf(text, sizeof text, "%s to %s", format_count(spot->rows.first).text,
             format_count(spot->rows.end - 1).text);
    add_row(viewer, card, "Among", text);
    add_row(viewer, card, "Addresses", format_address_span(span).text);
    add_name_of(viewer, card, spot->profile->samples.address[spot->cell.first_access]);
}

static void write_calls(const Viewer *viewer, uint32_t frame, uint32_t count, Line *line) {
    char times[80] = "";
    if (count > 1) {
        snprintf(times, sizeof times, " × %s", format_count(count).text);
    }
    Line name;
    labels_fit(&viewer->labels, frame, VALUE_EMS - font_measure(viewer->font, times), &name);
    snprintf(line->text, LINE_SIZE, "%.*s%s", (int)(LINE_SIZE - sizeof times), name.text, times);
}

// From the running function outwards, with one line for a caller that recurses. The last line counts any
// that do not fit.
static void write_stack_lines(const Viewer *viewer, PlotCard *card) {
    const ProfileNode *nodes = card->spot.profile->nodes;
    card->stack_count = 0;
    for (uint32_t node = card->spot.node; node != PROFILE_ROOT;) {
        uint32_t frame = nodes[node].frame;
        uint32_t count = 0;
        do {
            node = nodes[node].parent;
            count++;
        } while (card->stack_count > 0 && node != PROFILE_ROOT && nodes[node].frame == frame);
        Line *line = &card->stack[card->stack_count++];
        write_calls(viewer, frame, count, line);
        if (card->stack_count == PLOT_CARD_CALLERS && node != PROFILE_ROOT) {
            for (; node != PROFILE_ROOT; node = nodes[node].parent) {
                count++;
            }
            snprintf(line->text, LINE_SIZE, "and %s", format_counted(count, "more caller").text);
        }
    }
}

// Well above or below, as the accesses before and after are what one is compared with.
static void place(const Viewer *viewer, PlotCard *card) {
    const Graph *graph = &viewer->graphs[0];
    Viewpoint viewpoint = viewpoint_of(viewer->input);
    Rect view = viewpoint.bounds;
    Rect seen = ribbon_as_seen(&viewpoint, &graph->ribbon, card->cell);
    if (!(rect_overlap_area(rect_grow(view, GAP), seen) > 0)) {
        viewpoint.pose =
            pose_looking_at(viewpoint.pose.position, graph_point(graph, card->cell.left, card->cell.top, 0));
        seen = (Rect){0};
    }
    bool is_right = view.right - seen.right >= fminf(seen.left - view.left, WIDTH + GAP);
    float left = is_right ? seen.right + GAP : seen.left - GAP - WIDTH;
    // Where neither has room, the card stays off the bar's buttons if it can.
    float floor = fmaxf(view.bottom, ribbon_as_seen(&viewpoint, &graph->ribbon, viewer->plot.layout.bar).top);
    bool is_above = view.top - seen.top >= fminf(seen.bottom - floor, RISE + card->height);
    float bottom = is_above ? fminf(seen.top + RISE, view.top - card->height)
                            : fmaxf(seen.bottom - RISE - card->height, fminf(floor, view.top - card->height));
    Rect rect = {left, bottom, left + WIDTH, bottom + card->height};
    card->panel = floating_at(&viewpoint, rect, 0.94F * floating_distance(viewer, &viewpoint, rect));
}

void plot_card_update(Viewer *viewer) {
    PlotView *plot = &viewer->plot;
    PlotCard *card = &plot->card;
    const PlotSpot *spot = plot->pointed.kind == SPOT_NOTHING ? &plot->picked : &plot->pointed;
    bool is_shown =
        plot->drawn && spot->kind == SPOT_ACCESSES && !plot->accesses.gliding && !plot->addresses.gliding;
    Rect cell = is_shown ? plot_spot_rect(plot, spot) : (Rect){0};
    if (rect_width(cell) <= 0) {
        card->spot.kind = SPOT_NOTHING;
    } else if (card->spot.kind == SPOT_NOTHING || cell.left != card->cell.left ||
               cell.top != card->cell.top || spot->cell.accesses != card->spot.cell.accesses) {
        card->spot = *spot;
        card->cell = cell;
        card->row_count = 0;
        (spot->cell.accesses == 1 ? write_access : write_cell)(viewer, card);
        write_stack_lines(viewer, card);
        card->height =
            2 * CARD_PADDING + CARD_NAME_SIZE + (float)(card->row_count + card->stack_count) * LINE_PITCH;
        place(viewer, card);
    }
}

bool plot_card_is_hit(const Viewer *viewer, Ray ray) {
    const PlotCard *card = &viewer->plot.card;
    return card->spot.kind != SPOT_NOTHING &&
           floating_is_hit(&card->panel, (Rect){0, -card->height, WIDTH, 0}, ray);
}

void draw_plot_card(Viewer *viewer) {
    const PlotCard *card = &viewer->plot.card;
    if (card->spot.kind == SPOT_NOTHING) {
        return;
    }
    Canvas canvas = canvas_at(&viewer->list, viewer->font, card->panel.pose, card->panel.scale);
    float y = -CARD_PADDING - CARD_NAME_SIZE / 2;
    draw_backing(&canvas, (Rect){0, -card->height, WIDTH, 0}, QUIET_TEXT_COLOR);
    canvas_text(&canvas, CARD_PADDING, y, ON_PLATE, (TextStyle){CARD_NAME_SIZE, TEXT_COLOR, 0},
                card->title.text);
    y -= CARD_NAME_PITCH;
    for (uint32_t i = 0; i < card->row_count; i++) {
        draw_card_row(&canvas, y, VALUE_LEFT, card->headings[i], card->rows[i].text, TEXT_COLOR);
        y -= LINE_PITCH;
    }
    for (uint32_t i = 0; i < card->stack_count; i++) {
        const char *heading = i > 1                          ? ""
                              : i > 0                        ? "Called by"
                              : card->spot.cell.accesses > 1 ? "First by"
                                                             : "Made by";
        draw_card_row(&canvas, y, VALUE_LEFT, heading, card->stack[i].text,
                      i > 0 ? QUIET_TEXT_COLOR : TEXT_COLOR);
        y -= LINE_PITCH;
    }
}
