// What the flame chart and the access plot draw alike.
#pragma once

#include "viewer/ui/flow.h"

#define FINE_TEXT_SIZE 0.024F

typedef struct BarButton {
    CommandId command;
    double number;
    const char *label; // NULL for the command's own.
} BarButton;

// On one line, with a button at its right end that switches `view` off. Those that it has no room for are
// left out. The line then ends at that button.
void flow_bar_buttons(Flow *flow, const BarButton *buttons, size_t count, CommandId view);

// A heading and its value, on a card.
void draw_card_row(const Canvas *canvas, float y, float value_left, const char *heading, const char *value,
                   Color value_color);
