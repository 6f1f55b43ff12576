// The keyboard edits the scene's own search or note, so that each key shows at once.
#include "base/utf8.h"
#include "viewer/state.h"

void typing_begin(Viewer *viewer, TypingTarget target, uint32_t pin) {
    viewer->typing.target = target;
    viewer->typing.pin = pin;
    viewer->typing.replaces = target == TYPING_SEARCH;
    if (target == TYPING_NOTE) {
        panel_open(viewer, PANEL_NOTE);
    }
}

void typing_end(Viewer *viewer) {
    viewer->typing.target = TYPING_NOTHING;
    viewer->panels[PANEL_NOTE].is_open = false;
}

static void edit(char *text, size_t size, Key key) {
    size_t length = strlen(text);
    char bytes[UTF8_MAX_BYTES];
    if (key == KEY_BACKSPACE) {
        while (length > 0 && ((uint8_t)text[--length] & 0xC0) == 0x80) {
        }
    } else if (length + utf8_encode(key, bytes) < size) {
        length += utf8_encode(key, text + length);
    }
    memset(text + length, 0, size - length);
}

bool typing_take_key(Viewer *viewer, Key key) {
    Typing *typing = &viewer->typing;
    Selector *search = &viewer->scene.search;
    if (typing->target == TYPING_NOTHING) {
        return false;
    }
    if (key == KEY_ENTER || key == KEY_ESCAPE) {
        panel_close(viewer, typing->target == TYPING_SEARCH ? PANEL_FIND : PANEL_NOTE);
        return true;
    }
    if (key != KEY_BACKSPACE && (key >= KEY_ESCAPE || is_control_character(key))) {
        return true;
    }
    if (typing->target == TYPING_NOTE) {
        char *note = viewer->scene.pins[typing->pin].note;
        edit(note, NOTE_SIZE, key);
        font_prepare(viewer->font, note);
    } else {
        // The first character starts a new search, and Backspace goes on with the old one.
        if (search->kind != SELECT_PATTERN || (typing->replaces && key != KEY_BACKSPACE)) {
            *search = (Selector){0};
        }
        edit(search->pattern, PATTERN_SIZE, key);
        search->kind = search->pattern[0] ? SELECT_PATTERN : SELECT_NOTHING;
        font_prepare(viewer->font, search->pattern);
    }
    typing->replaces = false;
    viewer->changes.is_pending = true;
    return true;
}
