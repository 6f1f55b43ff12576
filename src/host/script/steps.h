// What a script's lines become: the parser writes steps and the player reads them.
#pragma once

#include "host/script/script.h"

typedef enum StepKind {
    STEP_HEAD,
    STEP_RAY,
    STEP_RAY_OFF,
    STEP_LOSE_HAND,
    STEP_PINCH,
    STEP_GAZE,
    STEP_SURFACE,
    STEP_NO_SURFACES,
    STEP_BLEND,
    STEP_FOCUS,
    STEP_RECENTRE,
    STEP_KEY,
    STEP_TYPE,
    STEP_STRETCH,
    STEP_SCROLL,
    STEP_COMMAND,
    STEP_WAIT,
    STEP_QUIT,
} StepKind;

typedef struct Aim {
    vec3s from, at;
} Aim;

typedef struct Pinch {
    bool closed;
    bool quick; // Part of one gesture with the change before it, however long the frames take.
} Pinch;

typedef struct Gaze {
    GazeSource source;
    vec3s at;
} Gaze;

typedef struct Step {
    StepKind kind;
    uint32_t line;
    HandSide hand;
    float seconds; // Zero for a step that takes one frame.
    union {
        Aim aim;
        Pinch pinch;
        Gaze gaze;
        Surface surface;
        BlendMode blend;
        bool focus_lost;
        Key key;
        float notches;
        const char *command;
        const char *text;
    };
} Step;

typedef struct Steps {
    Step *items;
    size_t count, capacity;
} Steps;

// Cuts the text into lines in place; commands and texts point into it. The caller frees the items, even on
// failure.
bool steps_parse(const char *path, char *text, size_t size, const ScriptOptions *options, Steps *out_steps,
                 Error *error);
