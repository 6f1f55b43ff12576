// XR_MSFT_holographic_remoting_speech: the headset listens for our phrases.
#pragma once

#include "host/xr/runtime.h"
#include "host/xr/speech_abi.h"

enum {
    SPEECH_LINE_SIZE = 128
};

typedef struct Phrases {
    const char *const *items;
    uint32_t count;
} Phrases;

// Starts as zero, and ends with the session.
typedef struct Speech {
    XrSession session; // Null unless it has been asked to listen.
    RetrieveSpeechText retrieve_text;
    bool has_stopped;
    uint32_t line_count;
    char lines[MAX_COMMANDS_PER_FRAME][SPEECH_LINE_SIZE];
} Speech;

// Does nothing without the extension or without phrases.
bool xr_speech_open(Speech *speech, const Runtime *runtime, XrSession session, Phrases phrases, Error *error);
// Ignores the events of others. Fails if the recogniser cannot start, which the session survives.
bool xr_speech_take_event(Speech *speech, const XrEventDataBuffer *event, Error *error);
// Hands over what was heard, as `say` commands. They last until the next event is taken.
void xr_speech_read(Speech *speech, FrameInput *input);
