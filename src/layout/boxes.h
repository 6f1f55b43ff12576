// Spans as boxes in graph space, and the rays that hit them.
#pragma once

#include "layout/spans.h"

#define THINNEST_BOX 0.008F
// Any more, and a hot frame would hide its neighbours from where the graph was placed.
#define THICKEST_BOX 0.06F

// Stands on the surface. The cells of neighbours touch: the gaps between them are only drawn.
typedef struct FrameBox {
    Rect cell;
    float thickness;
} FrameBox;

typedef struct BoxScale {
    Rect area;
    double scroll;    // The row at the foot of the area; rows that stick out are cut.
    double full_self; // The self weight of the thickest box.
    WeightRange range;
} BoxScale;

typedef struct BoxHit {
    int index; // -1 for a miss.
    float distance;
} BoxHit;

// The largest self weight of any frame, within the part of it that the range holds.
double boxes_largest_self(const Spans *spans, const CallTree *tree, WeightRange range);
// Writes one box a span.
void boxes_from_spans(const Spans *spans, const CallTree *tree, BoxScale scale, FrameBox *out_boxes);
BoxHit boxes_pick(const Spans *spans, const FrameBox *boxes, Ray ray);
