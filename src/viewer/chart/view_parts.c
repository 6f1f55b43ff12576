#include "viewer/chart/view_parts.h"

#include "viewer/state.h"

void flow_bar_buttons(Flow *flow, const BarButton *buttons, size_t count, CommandId view) {
    const Font *font = flow->viewer->font;
    const char *close = command_get(COMMAND_CLEAR)->label;
    Flow end = *flow;
    end.right += BUTTON_GAP;
    end.x = flow->right -= button_width(font, close);
    flow_button(&end, view, 0, close);
    for (const BarButton *button = buttons; button < buttons + count; button++) {
        const char *label = button->label ? button->label : command_get(button->command)->label;
        if (flow->x + button_width(font, label) + BUTTON_GAP < flow->right) {
            flow_button(flow, button->command, button->number, label);
        }
    }
}

void draw_card_row(const Canvas *canvas, float y, float value_left, const char *heading, const char *value,
                   Color value_color) {
    canvas_text(canvas, CARD_PADDING, y, ON_PLATE, (TextStyle){SMALL_TEXT_SIZE, QUIET_TEXT_COLOR, 0},
                heading);
    canvas_text(canvas, value_left, y, ON_PLATE, (TextStyle){SMALL_TEXT_SIZE, value_color, 0}, value);
}
