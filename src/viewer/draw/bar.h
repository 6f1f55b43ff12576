// The parts of the bar under a graph.
#pragma once

#include "viewer/draw/draw.h"

static const float LINE_HEIGHT = BUTTON_HEIGHT + BUTTON_GAP;
static const float LEGEND_PITCH = 0.044F;
static const float GROUP_GAP = 0.028F;
static const float LONGEST_NAME = 0.42F;

static inline Line fitted_label(const Flow *flow, uint32_t frame, float max_width) {
    Line line;
    labels_fit(&flow->viewer->labels, frame, max_width / SMALL_TEXT_SIZE, &line);
    return line;
}

void flow_chips(Flow *flow);
void flow_legend(Flow *flow);
