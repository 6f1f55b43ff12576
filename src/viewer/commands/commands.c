// Runs the table's commands, from buttons, keys and lines of text.
#include "analysis/memory/access_text.h"
#include "analysis/time/time_text.h"
#include "base/array.h"
#include "viewer/commands/actions.h"

#include <stdio.h>
#include <stdlib.h>

static const double LARGEST_NUMBER = 1e18;
static const double LARGEST_ORDINAL = 1e9;

typedef struct ParsedCommand {
    CommandId id;
    double number;
    const char *text;
} ParsedCommand;

Action action_of(CommandId id, const Graph *graph) {
    return (Action){id, graph->index, command_get(id)->number};
}

static Invocation invocation_of(Viewer *viewer, Action action, Source source) {
    return (Invocation){viewer, &viewer->graphs[action.graph], source, action.number, .text = ""};
}

static bool is_available(CommandId id, Invocation invocation) {
    if (invocation.viewer->options.loading || id == COMMAND_CANCEL) {
        return invocation.viewer->options.loading && id == COMMAND_CANCEL;
    }
    return invocation.graph->tree &&
           (!command_get(id)->is_available || command_get(id)->is_available(invocation));
}

bool action_is_available(Viewer *viewer, Action action) {
    return is_available(action.command, invocation_of(viewer, action, SOURCE_COMMAND));
}

bool action_is_on(Viewer *viewer, Action action) {
    CommandTest *is_on = command_get(action.command)->is_on;
    return is_on && is_on(invocation_of(viewer, action, SOURCE_COMMAND));
}

static void invoke(CommandId id, Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    if (!command_get(id)->run || !is_available(id, invocation)) {
        return;
    }
    // What went before is a step of its own to undo, and has been read.
    if (id != COMMAND_CLEAR && id != COMMAND_CANCEL) {
        typing_end(viewer);
        changes_commit(viewer);
        viewer->panels[PANEL_NOTICE].is_open = viewer->marking.is_active;
    }
    viewer->active = invocation.graph->index;
    command_get(id)->run(invocation);
}

void action_run(Viewer *viewer, Action action, Source source) {
    invoke(action.command, invocation_of(viewer, action, source));
}

// Up and down are as they look, and Caps Lock changes nothing.
static Key key_as_bound(const Graph *graph, Key key) {
    static const Key opposites[][2] = {{KEY_UP, KEY_DOWN}, {KEY_PAGE_UP, KEY_PAGE_DOWN}};
    for (size_t i = 0; graph->setup->is_icicle && i < COUNT_OF(opposites); i++) {
        if (key == opposites[i][0] || key == opposites[i][1]) {
            return opposites[i][key == opposites[i][0]];
        }
    }
    return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
}

void command_run_key(Viewer *viewer, Key key) {
    if (key == KEY_NONE || typing_take_key(viewer, key)) {
        return;
    }
    key = key_as_bound(active_graph(viewer), key);
    for (int id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const ViewerCommand *command = command_get((CommandId)id);
        for (size_t i = 0; i < COUNT_OF(command->keys); i++) {
            if (command->keys[i] == key) {
                Invocation invocation =
                    invocation_of(viewer, action_of((CommandId)id, active_graph(viewer)), SOURCE_COMMAND);
                invocation.is_from_key = true;
                invoke((CommandId)id, invocation);
            }
        }
    }
}

static bool parse_number(const ViewerCommand *command, const char *text, double *out_number, Error *error) {
    char *end = NULL;
    double number = *out_number = strtod(text, &end);
    if (end == text || *end || !(fabs(number) <= LARGEST_NUMBER)) {
        return FAIL(error, ERROR_BAD_INPUT, "`%s` needs one number", command->name);
    }
    if (command->argument == ARGUMENT_NUMBER || command->argument == ARGUMENT_POSITIVE_NUMBER) {
        return command->argument == ARGUMENT_NUMBER || number > 0 ||
               FAIL(error, ERROR_BAD_INPUT, "`%s` needs a number above 0", command->name);
    }
    return (number >= 1 && number <= LARGEST_ORDINAL && number == floor(number)) ||
           FAIL(error, ERROR_BAD_INPUT, "`%s` needs a whole number from 1", command->name);
}

static bool parse_choice(const ViewerCommand *command, const char *text, double *out_number, Error *error) {
    char list[256] = "";
    for (int i = 0; command->choices[i]; i++) {
        if (strcmp(command->choices[i], text) == 0) {
            *out_number = i;
            return true;
        }
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? "|" : "", command->choices[i]);
    }
    return FAIL(error, ERROR_BAD_INPUT, "`%s` takes %s", command->name, list);
}

static bool parse_range(const ViewerCommand *command, const char *text, Error *error) {
    Error problem;
    return time_range_parse(text_of(text), &(TimeRange){0}, &problem) ||
           FAIL(error, ERROR_BAD_INPUT, "`%s`: %.300s", command->name, problem.message);
}

static bool parse_argument(ParsedCommand *parsed, Error *error) {
    const ViewerCommand *command = command_get(parsed->id);
    const char *text = parsed->text;
    switch (command->argument) {
    case ARGUMENT_NONE:
        return !*text || FAIL(error, ERROR_BAD_INPUT, "`%s` takes no argument", command->name);
    case ARGUMENT_NUMBER:
    case ARGUMENT_POSITIVE_NUMBER:
    case ARGUMENT_ORDINAL:
    case ARGUMENT_OPTIONAL_ORDINAL:
        return (!*text && command->argument == ARGUMENT_OPTIONAL_ORDINAL) ||
               parse_number(command, text, &parsed->number, error);
    case ARGUMENT_CHOICE:
    case ARGUMENT_OPTIONAL_CHOICE:
        return (!*text && command->argument == ARGUMENT_OPTIONAL_CHOICE) ||
               parse_choice(command, text, &parsed->number, error);
    case ARGUMENT_OPTIONAL_TEXT:
        return command->run == act_save || strlen(text) < PATTERN_SIZE ||
               FAIL(error, ERROR_BAD_INPUT, "`%s` takes at most %d bytes", command->name, PATTERN_SIZE - 1);
    case ARGUMENT_OPTIONAL_RANGE:
        return !*text || parse_range(command, text, error);
    case ARGUMENT_TWO_RANGES:
        return ranges_parse(text, (TimeRange[2]){0}, error);
    case ARGUMENT_OPTIONAL_ACCESSES:
        return access_box_parse(text, &(AccessBox){0}, error);
    case ARGUMENT_PHRASE:
        parsed->number = command_with_phrase(text);
        return parsed->number != COMMAND_NONE ||
               FAIL(error, ERROR_BAD_INPUT, "“%.100s” is not one of the phrases", text);
    case ARGUMENT_OPTIONAL_FRAME:
    case ARGUMENT_FRAME:
        break;
    }
    return *text || command->argument == ARGUMENT_OPTIONAL_FRAME ||
           FAIL(error, ERROR_BAD_INPUT, "`%s` needs a function's name", command->name);
}
_Static_assert((int)NOTE_SIZE >= (int)PATTERN_SIZE, "any text argument fits in a note");

static bool parse_line(const char *line, ParsedCommand *out_parsed, Error *error) {
    Text name = {line, strcspn(line, " \t")};
    for (int id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const ViewerCommand *command = command_get((CommandId)id);
        if (text_equals(name, command->name)) {
            *out_parsed = (ParsedCommand){(CommandId)id, command->number,
                                          line + name.length + strspn(line + name.length, " \t")};
            return parse_argument(out_parsed, error);
        }
    }
    return FAIL(error, ERROR_BAD_INPUT, "unknown command `%.*s`", (int)name.length, line);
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
    Invocation invocation = {viewer, active_graph(viewer), SOURCE_COMMAND, parsed.number,
                             .text = parsed.text};
    ArgumentKind argument = command_get(parsed.id)->argument;
    bool names_frame = *parsed.text && (argument == ARGUMENT_FRAME || argument == ARGUMENT_OPTIONAL_FRAME);
    if (names_frame && invocation.graph->tree && !select_named(viewer, invocation.graph, parsed.text)) {
        return FAIL(error, ERROR_BAD_INPUT, "`%s`: the graph has no frame of that name", line);
    }
    // Selecting may have scrolled, which is part of the same step.
    viewer->changes.is_one_step = names_frame;
    invoke(parsed.id, invocation);
    viewer->changes.is_one_step = false;
    return true;
}
