#include "host/xr/speech.h"

#include <stdio.h>
#include <string.h>

bool xr_speech_open(Speech *speech, const Runtime *runtime, XrSession session, Phrases phrases,
                    Error *error) {
    if (!xr_runtime_has(runtime, FEATURE_SPEECH) || phrases.count == 0) {
        return true;
    }
    InitializeSpeech initialize = NULL;
    SpeechInitInfo info = {.type = SPEECH_TYPE_INIT_INFO,
                           .language = "en-US",
                           .phrase_count = phrases.count,
                           .phrases = phrases.items};
    if (!XR_LOAD(error, runtime->instance, xrInitializeRemotingSpeechMSFT, &initialize) ||
        !XR_LOAD(error, runtime->instance, xrRetrieveRemotingSpeechRecognizedTextMSFT,
                 &speech->retrieve_text) ||
        !xr_check(initialize(session, &info), "xrInitializeRemotingSpeechMSFT", error)) {
        return false;
    }
    speech->session = session;
    return true;
}

// A packet that has expired, or is too long to be ours, is a phrase missed and no more. The text is counted
// bytes, with or without a closing zero.
static void take_phrase(Speech *speech, const SpeechRecognized *event) {
    char text[SPEECH_LINE_SIZE - sizeof "say "] = {0};
    uint32_t size = 0;
    if (event->confidence < CONFIDENCE_LOW && speech->line_count < MAX_COMMANDS_PER_FRAME &&
        XR_SUCCEEDED(speech->retrieve_text(speech->session, event->packet, 0, &size, NULL)) && size > 0 &&
        size < sizeof text &&
        XR_SUCCEEDED(speech->retrieve_text(speech->session, event->packet, size, &size, text))) {
        snprintf(speech->lines[speech->line_count++], SPEECH_LINE_SIZE, "say %s", text);
    }
}

static bool take_state(Speech *speech, const SpeechStateChanged *event, Error *error) {
    speech->has_stopped = event->state == RECOGNIZER_FAILED || event->state == RECOGNIZER_STOPPED;
    return event->state != RECOGNIZER_FAILED ||
           FAIL(error, ERROR_DEVICE,
                "the headset cannot listen for phrases (%.*s); let the player use the microphone, and set "
                "the headset's speech language to English (United States)",
                (int)sizeof event->message, event->message[0] ? event->message : "it gives no reason");
}

bool xr_speech_take_event(Speech *speech, const XrEventDataBuffer *event, Error *error) {
    union {
        SpeechRecognized recognized;
        SpeechStateChanged state_changed;
    } copy;
    memcpy(&copy, event, sizeof copy);
    if (speech->session && event->type == SPEECH_TYPE_RECOGNIZED) {
        take_phrase(speech, &copy.recognized);
    }
    return !speech->session || event->type != SPEECH_TYPE_STATE_CHANGED ||
           take_state(speech, &copy.state_changed, error);
}

void xr_speech_read(Speech *speech, FrameInput *input) {
    input->hears_speech = speech->session && !speech->has_stopped;
    for (uint32_t i = 0; i < speech->line_count && input->command_count < MAX_COMMANDS_PER_FRAME; i++) {
        input->commands[input->command_count++] = speech->lines[i];
    }
    speech->line_count = 0;
}
