#include "layout/boxes.h"

#include "base/pose.h"

// A caller's self time lies right of its callees. Where it is wholly out of view the box stays flat, or the
// callers of a zoomed frame would all hide each other's labels.
static uint64_t shown_self(const Span *span, const CallTree *tree, WeightRange range) {
    const CallNode *node = &tree->nodes[span->run.node];
    return !span->run.folded && weight_range_position(range, node->start + node->total - node->self) < 1
               ? node->self
               : 0;
}

double boxes_largest_self(const Spans *spans, const CallTree *tree, WeightRange range) {
    uint64_t largest = 0;
    for (const Span *span = spans->items; span < spans->items + spans->count; span++) {
        uint64_t self = shown_self(span, tree, range);
        largest = self > largest ? self : largest;
    }
    return (double)largest;
}

void boxes_from_spans(const Spans *spans, const CallTree *tree, BoxScale scale, FrameBox *out_boxes) {
    float width = rect_width(scale.area);
    float thickness_per_weight =
        scale.full_self > 0 ? (THICKEST_BOX - THINNEST_BOX) / (float)scale.full_self : 0;
    for (uint32_t row = 0; row < spans->row_count; row++) {
        double rows_up = spans->first_row + row - scale.scroll;
        float bottom = glm_clamp((float)rows_up * ROW_HEIGHT, 0, scale.area.top);
        float top = glm_clamp((float)(rows_up + 1) * ROW_HEIGHT, 0, scale.area.top);
        for (uint32_t i = spans->row_starts[row]; i < spans->row_starts[row + 1]; i++) {
            const Span *span = &spans->items[i];
            float self = (float)shown_self(span, tree, scale.range);
            out_boxes[i] = (FrameBox){
                .cell = {span->left * width, bottom, span->right * width, top},
                .thickness = glm_min(THINNEST_BOX + self * thickness_per_weight, THICKEST_BOX),
            };
        }
    }
}

typedef struct Interval {
    float enter, leave;
} Interval;

// Narrows the stretch of a ray to where one of its coordinates lies between two bounds.
static Interval clip_to_slab(Interval interval, float origin, float direction, float low, float high) {
    if (direction == 0) {
        return origin >= low && origin <= high ? interval : (Interval){1, 0};
    }
    float at_low = (low - origin) / direction;
    float at_high = (high - origin) / direction;
    return (Interval){glm_max(interval.enter, glm_min(at_low, at_high)),
                      glm_min(interval.leave, glm_max(at_low, at_high))};
}

BoxHit boxes_pick(const Spans *spans, const FrameBox *boxes, Ray ray) {
    BoxHit nearest = {-1, INFINITY};
    for (uint32_t row = 0; row < spans->row_count && spans->row_starts[row] < spans->count; row++) {
        Rect row_cell = boxes[spans->row_starts[row]].cell;
        Interval in_row = {0, INFINITY};
        in_row = clip_to_slab(in_row, ray.origin.y, ray.direction.y, row_cell.bottom, row_cell.top);
        in_row = clip_to_slab(in_row, ray.origin.z, ray.direction.z, 0, THICKEST_BOX);
        if (in_row.enter >= in_row.leave) {
            continue;
        }
        for (uint32_t i = spans->row_starts[row]; i < spans->row_starts[row + 1]; i++) {
            const FrameBox *box = &boxes[i];
            Interval inside =
                clip_to_slab(in_row, ray.origin.x, ray.direction.x, box->cell.left, box->cell.right);
            inside = clip_to_slab(inside, ray.origin.z, ray.direction.z, 0, box->thickness);
            if (inside.enter <= inside.leave && inside.enter < nearest.distance) {
                nearest = (BoxHit){(int)i, inside.enter};
            }
        }
    }
    return nearest;
}
