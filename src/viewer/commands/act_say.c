// Spoken phrases.
#include "viewer/commands/actions.h"

#include <ctype.h>

static bool is_phrase(const char *text, const char *phrase) {
    while (*phrase && tolower((unsigned char)*text) == *phrase) {
        text++;
        phrase++;
    }
    return !*phrase && !text[strspn(text, " .!?")];
}

CommandId command_with_phrase(const char *text) {
    for (CommandId id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        if (command_get(id)->phrase && is_phrase(text, command_get(id)->phrase)) {
            return id;
        }
    }
    return COMMAND_NONE;
}

uint32_t viewer_list_phrases(const char **out_phrases, uint32_t capacity) {
    uint32_t count = 0;
    for (CommandId id = COMMAND_NONE + 1; id < COMMAND_COUNT && count < capacity; id++) {
        if (command_get(id)->phrase) {
            out_phrases[count++] = command_get(id)->phrase;
        }
    }
    return count;
}

void act_say(Invocation invocation) {
    Viewer *viewer = invocation.viewer;
    CommandId id = (CommandId)invocation.number;
    const ViewerCommand *command = command_get(id);
    viewer->last_spoken = id;
    if (command->phrase_points && viewer->inspected.active) {
        select_pointed(viewer, viewer->inspected);
    }
    Action action = action_of(id, active_graph(viewer));
    if (action_is_available(viewer, action)) {
        action_run(viewer, action, invocation.source);
    } else {
        // With no button to see greyed out, silence would mean that it was not heard.
        notify(viewer,
               command->phrase_points ? "Point at a frame, and then say “%s”."
                                      : "“%s” does not apply just now.",
               command->phrase);
    }
}
