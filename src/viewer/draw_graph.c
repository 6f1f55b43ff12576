#include "base/pose.h"
#include "viewer/draw.h"

#include <stdio.h>
#include <string.h>

static const float ROW_GAP = 0.004F;
static const float FRAME_GAP = 0.003F;
static const float OUTLINE_WIDTH = 0.0045F;
// Labels shrink as the head comes nearer than this, which keeps their visual angle and lets more fit.
static const float FULL_SIZE_LABEL_DISTANCE = 1.7F;
static const float LABEL_PADDING_EMS = 0.3F;
static const float SHORTEST_LABEL_EMS = 1.4F;
static const float STUB_HEIGHT = 0.012F;
static const float VIEW_MARGIN = 0.985F;

// The frames from the root to the one that the user attends to, by row of the spans.
typedef struct Callers {
    uint32_t nodes[MAX_ROWS + 1];
} Callers;

typedef struct Interval {
    float left, right;
} Interval;

static Callers find_callers(const Viewer *viewer) {
    const Graph *graph = &viewer->graph;
    const Attention *subject = viewer->inspected.active ? &viewer->inspected : &viewer->selected;
    Callers callers;
    memset(&callers, 0xFF, sizeof callers);
    for (uint32_t node = subject->run.node; subject->active; node = graph->tree->nodes[node].parent) {
        uint32_t depth = graph->tree->nodes[node].depth;
        uint32_t row = depth - graph->spans.first_row;
        if (depth >= graph->spans.first_row && row < graph->spans.row_count) {
            callers.nodes[row] = node;
        }
        if (depth <= graph->spans.first_row) {
            break;
        }
    }
    return callers;
}

// Narrows the interval to where a function that is linear in x is not negative.
static Interval where_not_negative(Interval interval, float at_zero, float slope) {
    if (slope > 0) {
        interval.left = fmaxf(interval.left, -at_zero / slope);
    } else if (slope < 0) {
        interval.right = fminf(interval.right, -at_zero / slope);
    } else if (at_zero < 0) {
        interval.right = -INFINITY;
    }
    return interval;
}

// The part of a row that every eye sees.
static Interval part_in_view(const FrameInput *input, const Canvas *canvas, float y) {
    Interval interval = {-INFINITY, INFINITY};
    for (const Eye *eye = input->eyes; eye < input->eyes + input->eye_count; eye++) {
        Ray row =
            pose_ray_to_local(eye->pose, (Ray){canvas_point(canvas, 0, y, THINNEST_BOX), canvas->right});
        float left = eye->fov.left * VIEW_MARGIN;
        float right = eye->fov.right * VIEW_MARGIN;
        interval = where_not_negative(interval, row.origin.x + left * row.origin.z,
                                      row.direction.x + left * row.direction.z);
        interval = where_not_negative(interval, -row.origin.x - right * row.origin.z,
                                      -row.direction.x - right * row.direction.z);
    }
    return interval;
}

static Rect face_of(Rect cell) {
    float gap_x = glm_min(FRAME_GAP, rect_width(cell) * 0.25F) / 2;
    float gap_y = glm_min(ROW_GAP, rect_height(cell) * 0.25F) / 2;
    return (Rect){cell.left + gap_x, cell.bottom + gap_y, cell.right - gap_x, cell.top - gap_y};
}

// What the boxes of one row share.
typedef struct RowContext {
    const Canvas *canvas;
    Interval in_view;
    float head_x;
    uint32_t caller;
} RowContext;

static void draw_label(const Viewer *viewer, const RowContext *row, NodeRun run, const FrameBox *box,
                       Color color) {
    const Graph *graph = &viewer->graph;
    Rect face = face_of(box->cell);
    float distance =
        detail_distance_at(&graph->detail, glm_clamp(row->head_x, face.left, face.right), face.bottom);
    float size = TEXT_SIZE * glm_min(distance / FULL_SIZE_LABEL_DISTANCE, 1);
    float room = rect_width(face) / size - 2 * LABEL_PADDING_EMS;
    if (room < SHORTEST_LABEL_EMS || rect_height(face) < size * 1.2F) {
        return;
    }
    Line line;
    if (run.folded) {
        snprintf(line.text, sizeof line.text, "+%s", format_count(run.folded).text);
        line.width = font_measure(viewer->font, line.text);
    } else {
        labels_fit(&viewer->labels, graph->tree->nodes[run.node].frame, room, &line);
    }
    if (line.width <= room) {
        float slide = glm_clamp(row->in_view.left - face.left, 0, (room - line.width) * size);
        canvas_text(row->canvas, face.left + LABEL_PADDING_EMS * size + slide, rect_middle_y(face),
                    box->thickness + LAYER_STEP, (TextStyle){size, color, 0}, line.text);
    }
}

static void draw_span(const Viewer *viewer, const RowContext *row, uint32_t index) {
    const Graph *graph = &viewer->graph;
    const Span *span = &graph->spans.items[index];
    const FrameBox *box = &graph->boxes[index];
    const CallNode *node = &graph->tree->nodes[span->run.node];
    const FrameColors *colors =
        span->run.folded ? &viewer->palette.folded : &viewer->palette.of_frame[node->frame];
    bool lit = row->caller >= span->run.node && row->caller <= node_run_last(span->run);
    bool muted =
        span->left == 0 && span->right == 1 && (double)node->total > graph->laid_out_view.range.length;
    Color color = muted ? colors->muted : colors->plain;
    if (lit) {
        color = muted ? colors->plain : colors->lit;
    }
    canvas_box(row->canvas, face_of(box->cell), box->thickness, color,
               span->run.folded ? BOX_FOLDED : BOX_FRAME);
    if (lit) {
        Color edge = colors->edge;
        canvas_outline(row->canvas, face_of(box->cell), box->thickness + LAYER_STEP / 2, 0, OUTLINE_WIDTH / 2,
                       edge);
    }
    if (box->cell.right > row->in_view.left && box->cell.left < row->in_view.right) {
        draw_label(viewer, row, span->run, box, TEXT_COLOR);
    }
}

static void draw_rows(const Viewer *viewer, const Canvas *canvas) {
    const Graph *graph = &viewer->graph;
    Callers callers = find_callers(viewer);
    RowContext context = {
        canvas, .head_x = placement_point_to_graph(&graph->placement, viewer->input->head.position).x};
    for (uint32_t row = 0; row < graph->spans.row_count && graph->spans.row_starts[row] < graph->spans.count;
         row++) {
        uint32_t first = graph->spans.row_starts[row];
        context.in_view = part_in_view(viewer->input, canvas, rect_middle_y(graph->boxes[first].cell));
        context.caller = callers.nodes[row];
        for (uint32_t index = first; index < graph->spans.row_starts[row + 1]; index++) {
            draw_span(viewer, &context, index);
        }
    }
}

static void draw_outline(const Viewer *viewer, const Canvas *canvas, const Attention *attention,
                         Color color) {
    FrameBox box;
    if (attention->active && graph_box_of(&viewer->graph, attention->run, &box)) {
        float distance = detail_distance_at(&viewer->graph.detail, attention->x, box.cell.bottom);
        float width = OUTLINE_WIDTH * glm_clamp(distance / 2, 0.5F, 2);
        canvas_outline(canvas, rect_grow(face_of(box.cell), width), box.thickness + LAYER_STEP, width,
                       width * 1.2F, color);
    }
}

// Frames whose callees are beyond the top each get a stub, and a button counts the rows.
static void draw_more_above(Viewer *viewer, const Canvas *canvas) {
    const Graph *graph = &viewer->graph;
    float top = placement_area(&graph->placement).top;
    for (uint32_t i = graph->spans.row_starts[graph->spans.row_count - 1]; i < graph->spans.count; i++) {
        const CallNode *node = &graph->tree->nodes[graph->spans.items[i].run.node];
        if (!graph->spans.items[i].run.folded && node->child_count > 0) {
            Rect face = face_of(graph->boxes[i].cell);
            canvas_box(canvas, (Rect){face.left, top + ROW_GAP / 2, face.right, top + STUB_HEIGHT},
                       THINNEST_BOX, viewer->palette.of_frame[node->frame].muted, BOX_FOLDED);
        }
    }
    char label[128];
    // Zooming unfolds thin frames, whose callees may go deeper still.
    bool is_all =
        graph->laid_out_view.scroll + graph->placement.rows + graph->rows_above >= graph->tree->row_count;
    snprintf(label, sizeof label, "%s  %s%s more row%s", command_get(COMMAND_DEEPER)->label,
             format_count(graph->rows_above).text, is_all ? "" : "+",
             is_all && graph->rows_above == 1 ? "" : "s");
    Rect rect = rect_around(graph->placement.width / 2, top + HEADER_HEIGHT - BUTTON_HEIGHT * 0.75F,
                            button_width(viewer->font, label), BUTTON_HEIGHT);
    draw_button(viewer, canvas, rect, COMMAND_DEEPER, label);
}

void draw_graph(Viewer *viewer) {
    Canvas canvas = graph_canvas(viewer);
    draw_rows(viewer, &canvas);
    if (viewer->graph.rows_above > 0) {
        draw_more_above(viewer, &canvas);
    }
    draw_outline(viewer, &canvas, &viewer->selected, SELECTION_COLOR);
    if (!viewer->selected.active || !node_run_equal(viewer->selected.run, viewer->inspected.run)) {
        draw_outline(viewer, &canvas, &viewer->inspected, POINTER_COLOR);
    }
}
