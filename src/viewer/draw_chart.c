// The flame chart's calls, and the strips that say when each thread and each marked function ran.
#include "viewer/draw.h"
#include "viewer/sight.h"

#include <cglm/util.h>

static const float ROW_GAP = 0.004F;
static const float CALL_GAP = 0.003F;
static const float THINNEST_CALL = 0.003F;
static const float OUTLINE_WIDTH = 0.004F;
static const float FULL_SIZE_LABEL_DISTANCE = 1.7F;
static const float LABEL_PADDING_EMS = 0.3F;
static const float SHORTEST_LABEL_EMS = 1.8F;

typedef struct Painter {
    const Viewer *viewer;
    const ChartLayout *layout;
    const Canvas *canvas;
    const ProfileNode *nodes;
    const bool *is_match; // For each frame; NULL if nothing is found.
    uint32_t selected_function;
} Painter;

static Rect cell_of(const Painter *painter, const ChartSpan *span, float bottom, float top) {
    Rect area = painter->layout->query.area;
    float left = area.left + span->left * rect_width(area);
    return (Rect){left, bottom, glm_max(area.left + span->right * rect_width(area), left + THINNEST_CALL),
                  top};
}

// On a call that starts out of view, it slides along.
static void draw_label(const Painter *painter, uint32_t frame, Rect face, Interval in_view) {
    float left = glm_max(face.left, in_view.left);
    float distance = detail_distance_at(&painter->viewer->graphs[0].detail, left, face.top);
    float size = SMALL_TEXT_SIZE * glm_clamp(distance / FULL_SIZE_LABEL_DISTANCE, 0.6F, 1);
    float room = rect_width(face) / size - 2 * LABEL_PADDING_EMS;
    if (room < SHORTEST_LABEL_EMS || rect_height(face) < size) {
        return;
    }
    Line line;
    labels_fit(&painter->viewer->labels, frame, room, &line);
    canvas_text(painter->canvas,
                glm_min(left, face.left + (room - line.width) * size) + LABEL_PADDING_EMS * size,
                rect_middle_y(face), THINNEST_BOX + LAYER_STEP, (TextStyle){size, TEXT_COLOR, 0}, line.text);
}

// A block of short calls has the colour of one of them, but darker.
static Color color_of(const Painter *painter, const ChartSpan *span, uint32_t frame) {
    const FrameColors *colors = &painter->viewer->palette.of_frame[frame];
    if (painter->is_match && painter->is_match[frame]) {
        return MATCH_COLOR;
    }
    if (frame == painter->selected_function) {
        return colors->lit;
    }
    return painter->is_match || span->count > 1 ? colors->muted : colors->plain;
}

static void draw_row(const Painter *painter, const ChartRow *row) {
    float gap = glm_min(ROW_GAP, (row->top - row->bottom) / 4) / 2;
    RowSight sight = row_sight(painter->viewer->input, painter->canvas, (row->bottom + row->top) / 2,
                               THINNEST_BOX, CHART_ROW_HEIGHT);
    const ChartSpan *spans = painter->layout->spans + row->spans.first;
    for (const ChartSpan *span = spans; span < spans + row->spans.count; span++) {
        Rect face = cell_of(painter, span, row->bottom + gap, row->top - gap);
        if (face.right < sight.any.left || face.left > sight.any.right) {
            continue;
        }
        uint32_t frame = painter->nodes[span->node].frame;
        bool is_wide = span->count == 1 && rect_width(face) > 3 * OUTLINE_WIDTH;
        bool is_selected = frame == painter->selected_function;
        face.right -= is_wide ? CALL_GAP : 0;
        canvas_box(painter->canvas, face, THINNEST_BOX,
                   is_selected && !is_wide ? SELECTION_COLOR : color_of(painter, span, frame), BOX_FRAME);
        if (is_wide && is_selected) {
            canvas_outline(painter->canvas, face, THINNEST_BOX + LAYER_STEP / 2, 0, OUTLINE_WIDTH * 0.8F,
                           SELECTION_COLOR);
        }
        if (is_wide && face.right > sight.shared.left && face.left < sight.shared.right) {
            draw_label(painter, frame, face, sight.shared);
        }
    }
}

// Spans that touch are one box.
static void draw_strip(const Painter *painter, SpanRun run, float bottom, float top, float thickness,
                       Color color) {
    const ChartSpan *end = painter->layout->spans + run.first + run.count;
    for (const ChartSpan *span = end - run.count; span < end;) {
        Rect strip = cell_of(painter, span++, bottom, top);
        for (Rect next; span < end && (next = cell_of(painter, span, bottom, top)).left <= strip.right;
             span++) {
            strip.right = next.right;
        }
        canvas_box(painter->canvas, strip, thickness, color, BOX_FRAME);
    }
}

// With both kinds of mark, each has half of the strip.
static void draw_head(const Painter *painter, const LaneInView *lane) {
    float top = lane->top - ROW_GAP * 1.5F;
    float bottom = lane->head_bottom + ROW_GAP / 4;
    const ChartMarks *const *marks = painter->layout->query.marks;
    float half = marks[MARKS_OF_SEARCH] && marks[MARKS_OF_SELECTION] ? (top - bottom) / 2 : 0;
    if (top > bottom) {
        draw_strip(painter, lane->busy, bottom, top, THINNEST_BOX / 2, DISABLED_TEXT_COLOR);
        draw_strip(painter, lane->marks[MARKS_OF_SEARCH], bottom + half, top, THINNEST_BOX, MATCH_COLOR);
        draw_strip(painter, lane->marks[MARKS_OF_SELECTION], bottom, top - half, THINNEST_BOX,
                   SELECTION_COLOR);
    }
}

static void draw_outline(const Painter *painter, ChartHit calls, Color color) {
    Rect cell;
    if (chart_cell_of(painter->layout, calls, &cell)) {
        canvas_outline(painter->canvas, rect_grow(cell, OUTLINE_WIDTH), THINNEST_BOX + 2 * LAYER_STEP,
                       OUTLINE_WIDTH, 1.5F * OUTLINE_WIDTH, color);
    }
}

void draw_chart(Viewer *viewer) {
    const ChartView *chart = &viewer->chart;
    const Graph *graph = &viewer->graphs[0];
    if (!viewer->scene.chart.is_open) {
        return;
    }
    Canvas canvas = graph_canvas(viewer, graph);
    draw_chart_frame(viewer, &canvas);
    if (!chart->data) {
        return;
    }
    const ChartLayout *layout = &chart->layout;
    bool has_matches = graph->matches && graph->matches->frames.count > 0;
    Painter painter = {viewer,
                       layout,
                       &canvas,
                       chart->data->profile->nodes,
                       has_matches ? graph->matches->frames.has : NULL,
                       selected_function(viewer)};
    for (uint32_t i = 0; i < layout->lane_count; i++) {
        draw_head(&painter, &layout->lanes[i]);
    }
    for (uint32_t i = 0; i < layout->row_count; i++) {
        draw_row(&painter, &layout->rows[i]);
    }
    draw_outline(&painter, chart->pointed, POINTER_COLOR);
    draw_outline(&painter, chart->picked, SELECTION_COLOR);
}
