// XR_MSFT_holographic_remoting_speech: the headset listens for our phrases.
#pragma once

#include "host/xr/runtime.h"
#include "host/xr/speech_abi.h"
#include "host/xr/xr_host.h"

enum {
    SPEECH_LINE_SIZE = 128
};

// Starts as zero, and ends with the session.
typedef struct Speech {
    XrSession session; // Null unless it has been asked to listen.
    const XrHostOptions *options;
    RetrieveSpeechText retrieve_text;
    bool has_stopped;
    uint32_t line_count;
    char lines[MAX_COMMANDS_PER_FRAME][SPEECH_LINE_SIZE];
} Speech;

// Does nothing without the extension or without phrases. A headset that cannot listen is only a notice.
void xr_speech_open(Speech *speech, const Runtime *runtime, XrSession session, const XrHostOptions *options);
// Ignores the events of others.
void xr_speech_take_event(Speech *speech, const XrEventDataBuffer *event);
// Hands over what was heard, as `say` commands. They last until the next event is taken.
void xr_speech_read(Speech *speech, FrameInput *input);
