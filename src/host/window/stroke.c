#include "host/window/stroke.h"

// Any key may start typing, but only two end it.
static bool may_switch_typing(const FrameInput *input, bool is_typing) {
    for (uint32_t i = 0; i < input->key_count; i++) {
        if (!is_typing || input->keys[i] == KEY_ENTER || input->keys[i] == KEY_ESCAPE) {
            return true;
        }
    }
    return false;
}

static bool add_key(FrameInput *input, Key key) {
    if (input->key_count == MAX_KEYS_PER_FRAME) {
        return false;
    }
    input->keys[input->key_count++] = key;
    return true;
}

bool stroke_deliver(const Stroke *stroke, bool is_typing, Walker *walker, FrameInput *input) {
    // The viewer runs a frame's commands after its keys.
    if (input->command_count > 0) {
        return false;
    }
    switch (stroke->kind) {
    case STROKE_KEY:
        return add_key(input, stroke->key);
    case STROKE_TEXT:
        return !may_switch_typing(input, is_typing) && (!is_typing || add_key(input, stroke->key));
    case STROKE_WALK:
        if (may_switch_typing(input, is_typing)) {
            return false;
        }
        if (walker) {
            walker_set_key(walker, stroke->direction, stroke->down && !is_typing);
        }
        return true;
    case STROKE_COMMAND:
        input->commands[input->command_count++] = stroke->command;
        return true;
    }
    return true;
}
