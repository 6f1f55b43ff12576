// How things stand with a headset, in words for a window.
#pragma once

#include "base/error.h"

enum {
    HEADLINE_SIZE = 320
};

typedef enum HeadsetPhase {
    HEADSET_COMING, // Connecting, or listening.
    HEADSET_CONNECTED,
    HEADSET_AWAY, // Until the next try.
} HeadsetPhase;

typedef struct HeadsetState {
    HeadsetPhase phase;
    char headline[HEADLINE_SIZE];
    char detail[MESSAGE_SIZE];
} HeadsetState;
