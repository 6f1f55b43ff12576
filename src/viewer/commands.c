#include "viewer/commands.h"

#include "base/array.h"
#include "viewer/actions.h"
#include "viewer/state.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
static const ViewerCommand COMMANDS[COMMAND_COUNT] = {
    [COMMAND_SELECT] = {"select", .argument = ARGUMENT_FRAME},
    [COMMAND_CLEAR] = {"clear", "×", "Clear the selection", "Escape", {KEY_ESCAPE},
        .run = action_clear},
    [COMMAND_ZOOM] = {"zoom", "Zoom", "Zoom to the selection", "Enter", {KEY_ENTER}, ARGUMENT_OPTIONAL_FRAME,
        .run = action_zoom, .is_available = can_zoom},
    [COMMAND_BACK] = {"back", "← Back", "Go back", "Backspace", {KEY_BACKSPACE},
        .run = action_back, .is_available = can_go_back},
    [COMMAND_RESET] = {"reset", "Reset", "Show everything", "Home", {KEY_HOME},
        .run = action_reset, .is_available = can_reset},
    [COMMAND_PARENT] = {"parent", "↓ Caller", "Select the caller", "↓", {KEY_DOWN},
        .run = action_parent, .is_available = has_parent},
    [COMMAND_CHILD] = {"child", "↑ Callee", "Select the heaviest callee", "↑", {KEY_UP},
        .run = action_child, .is_available = has_child},
    [COMMAND_PREVIOUS] = {"previous", "←", "Select the sibling on the left", "←", {KEY_LEFT},
        .run = action_sibling, .is_available = has_previous, .number = -1},
    [COMMAND_NEXT] = {"next", "→", "Select the sibling on the right", "→", {KEY_RIGHT},
        .run = action_sibling, .is_available = has_next, .number = 1},
    [COMMAND_DEEPER] = {"deeper", "▲", "Scroll to deeper rows", "Page Up", {KEY_PAGE_UP},
        .run = action_page, .is_available = has_rows_above, .number = 1},
    [COMMAND_SHALLOWER] = {"shallower", "▼", "Scroll towards the root", "Page Down", {KEY_PAGE_DOWN},
        .run = action_page, .is_available = has_rows_below, .number = -1},
    [COMMAND_WIDER] = {"wider", NULL, "Stretch", "+", {'+', '='},
        .run = action_stretch, .number = 2},
    [COMMAND_NARROWER] = {"narrower", NULL, "Shrink", "−", {'-'},
        .run = action_stretch, .number = 0.5},
    [COMMAND_SCROLL] = {"scroll", .argument = ARGUMENT_NUMBER, .run = action_scroll},
    [COMMAND_PAN] = {"pan", .argument = ARGUMENT_NUMBER, .run = action_pan},
    [COMMAND_STRETCH] = {"stretch", .argument = ARGUMENT_POSITIVE_NUMBER, .run = action_stretch},
    [COMMAND_IDLE] = {"idle", "Idle", "Show or hide idle time", "I", {'i', 'I'},
        .run = action_toggle_idle, .is_available = can_toggle_idle},
    [COMMAND_HELP] = {"help", "Help", "Show or hide this help", "H or F1", {'h', '?', KEY_F1},
        .run = action_toggle_help},
    [COMMAND_CANCEL] = {"cancel", "Cancel", .keys = {KEY_ESCAPE}, .run = action_cancel},
};
// clang-format on

static const double LARGEST_NUMBER = 1e18;

typedef struct ParsedCommand {
    CommandId id;
    double number;
    const char *frame_name; // NULL if there is none.
} ParsedCommand;

const ViewerCommand *command_get(CommandId id) {
    return &COMMANDS[id];
}

bool command_is_available(const Viewer *viewer, CommandId id) {
    if (viewer->options.loading || id == COMMAND_CANCEL) {
        return viewer->options.loading && id == COMMAND_CANCEL;
    }
    return !COMMANDS[id].is_available || COMMANDS[id].is_available(viewer);
}

static void invoke(Viewer *viewer, CommandId id, Invocation invocation) {
    if (COMMANDS[id].run && command_is_available(viewer, id)) {
        COMMANDS[id].run(viewer, invocation);
    }
}

void command_run(Viewer *viewer, CommandId id, Source source) {
    invoke(viewer, id, (Invocation){source, COMMANDS[id].number});
}

void command_run_key(Viewer *viewer, Key key) {
    for (int id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        for (size_t i = 0; i < COUNT_OF(COMMANDS[id].keys); i++) {
            if (key != KEY_NONE && COMMANDS[id].keys[i] == key) {
                command_run(viewer, (CommandId)id, SOURCE_COMMAND);
            }
        }
    }
}

static bool parse_argument(const char *text, ParsedCommand *parsed, Error *error) {
    const ViewerCommand *command = &COMMANDS[parsed->id];
    char *end = NULL;
    switch (command->argument) {
    case ARGUMENT_NONE:
        parsed->number = command->number;
        return !*text || FAIL(error, ERROR_BAD_INPUT, "`%s` takes no argument", command->name);
    case ARGUMENT_NUMBER:
    case ARGUMENT_POSITIVE_NUMBER:
        parsed->number = strtod(text, &end);
        if (end == text || *end || !(fabs(parsed->number) <= LARGEST_NUMBER)) {
            return FAIL(error, ERROR_BAD_INPUT, "`%s` needs one number", command->name);
        }
        return command->argument == ARGUMENT_NUMBER || parsed->number > 0 ||
               FAIL(error, ERROR_BAD_INPUT, "`%s` needs a number above 0", command->name);
    case ARGUMENT_OPTIONAL_FRAME:
    case ARGUMENT_FRAME:
        parsed->frame_name = *text ? text : NULL;
        break;
    }
    return *text || command->argument == ARGUMENT_OPTIONAL_FRAME ||
           FAIL(error, ERROR_BAD_INPUT, "`%s` needs a function's name", command->name);
}

static bool parse_line(const char *line, ParsedCommand *out_parsed, Error *error) {
    size_t length = strcspn(line, " \t");
    for (int id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        if (strlen(COMMANDS[id].name) == length && memcmp(COMMANDS[id].name, line, length) == 0) {
            *out_parsed = (ParsedCommand){.id = (CommandId)id};
            return parse_argument(line + length + strspn(line + length, " \t"), out_parsed, error);
        }
    }
    return FAIL(error, ERROR_BAD_INPUT, "unknown command `%.*s`", (int)length, line);
}

bool viewer_check_command(const char *line, Error *error) {
    ParsedCommand parsed;
    return parse_line(line, &parsed, error);
}

bool command_run_line(Viewer *viewer, const char *line, Error *error) {
    ParsedCommand parsed;
    if (!parse_line(line, &parsed, error)) {
        return false;
    }
    if (parsed.frame_name && !action_select_named(viewer, parsed.frame_name)) {
        return FAIL(error, ERROR_BAD_INPUT, "`%s`: the graph has no frame of that name", line);
    }
    invoke(viewer, parsed.id, (Invocation){SOURCE_COMMAND, parsed.number});
    return true;
}
