// Every action is one row of this table. Buttons, keys, scripts and the help panel all come from it.
#pragma once

#include "viewer/viewer.h"

typedef enum CommandId {
    COMMAND_NONE,
    COMMAND_SELECT,
    COMMAND_CLEAR,
    COMMAND_ZOOM,
    COMMAND_BACK,
    COMMAND_RESET,
    COMMAND_PARENT,
    COMMAND_CHILD,
    COMMAND_PREVIOUS,
    COMMAND_NEXT,
    COMMAND_DEEPER,
    COMMAND_SHALLOWER,
    COMMAND_WIDER,
    COMMAND_NARROWER,
    COMMAND_SCROLL,
    COMMAND_PAN,
    COMMAND_STRETCH,
    COMMAND_IDLE,
    COMMAND_HELP,
    COMMAND_CANCEL,
    COMMAND_COUNT,
} CommandId;

typedef enum ArgumentKind {
    ARGUMENT_NONE,
    ARGUMENT_NUMBER,
    ARGUMENT_POSITIVE_NUMBER,
    ARGUMENT_OPTIONAL_FRAME, // Names a frame, which is selected before the command runs.
    ARGUMENT_FRAME,
} ArgumentKind;

typedef struct Invocation {
    Source source;
    double number;
} Invocation;

typedef struct ViewerCommand {
    const char *name;
    const char *label; // On its button.
    const char *help;  // Beside its keys in the help panel.
    const char *key_names;
    Key keys[3];
    ArgumentKind argument;
    void (*run)(Viewer *viewer, Invocation invocation);
    bool (*is_available)(const Viewer *viewer); // NULL if it always is.
    double number;                              // For a command that takes none from the user.
} ViewerCommand;

const ViewerCommand *command_get(CommandId id);
bool command_is_available(const Viewer *viewer, CommandId id);

// A command that is not available does nothing.
void command_run(Viewer *viewer, CommandId id, Source source);
void command_run_key(Viewer *viewer, Key key);
bool command_run_line(Viewer *viewer, const char *line, Error *error);
