// What the keyboard did, before it is known whether the viewer will be typing when that reaches it.
#pragma once

#include "flamewalk/frame_input.h"
#include "host/window/walker.h"

typedef enum StrokeKind {
    STROKE_KEY,
    STROKE_TEXT, // Counts only while typing: a pasted character, or that of a walking key.
    STROKE_WALK, // Counts only while not typing.
    STROKE_COMMAND,
} StrokeKind;

typedef struct Stroke {
    StrokeKind kind;
    Key key;
    const char *command; // Static.
    Direction direction;
    bool down;
} Stroke;

// Adds the stroke to the frame, or returns false if it must wait for the next. `is_typing` is how the last
// frame left the viewer. The walker may be NULL.
bool stroke_deliver(const Stroke *stroke, bool is_typing, Walker *walker, FrameInput *input);
