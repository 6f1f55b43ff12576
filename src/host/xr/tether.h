// Keeps a headset at hand: connects, and after a loss tries again ever more slowly. It tells the user of each
// change. A local runtime is started afresh each time; a remoting one keeps its instance and device.
#pragma once

#include "host/xr/headset.h"

typedef struct Tether {
    XrHostOptions options; // The codec, the depth and the hand-over give way here when they fail.
    Instance *instance;
    Headset *headset; // NULL while it is away.
    HeadsetPhase phase;
    char description[MESSAGE_SIZE];
    char graphics[MESSAGE_SIZE]; // The last that the user was given.

    bool has_tried, has_connected, has_earned_trust;
    bool is_lost;           // From a loss until the next frame.
    uint32_t frames_ended;  // In this session, until it is trusted.
    uint32_t faults;        // Remote sessions that failed with their link intact.
    uint32_t shared_losses; // Devices that were lost while they shared textures.
    bool doubts_depth;      // The last session failed before any had earned trust.
    double retry_delay, retry_at;
    Error obstacle; // The last reason that the user was given.
} Tether;

// The tether starts as zero, must not move, and is closed even if this fails. A local headset is there
// afterwards, and a remote one has yet to come.
bool xr_tether_open(Tether *tether, const XrHostOptions *options, Error *error);
void xr_tether_close(Tether *tether);

// While there is no headset: takes the next step, or sleeps a little. Fails if no further try can help.
bool xr_tether_advance(Tether *tether, Error *error);
// Any failure ends the session, since a frame that broke off cannot be followed by another. Returns whether
// it is worth waiting for the next, and then clears the error.
bool xr_tether_absorb_loss(Tether *tether, Error *error);

// True for the first frame after a loss.
bool xr_tether_begin_frame(Tether *tether);
void xr_tether_end_frame(Tether *tether);
// Passes on what the session has had to say.
void xr_tether_tell_of_warnings(Tether *tether);

void xr_tether_state(const Tether *tether, HeadsetState *out_state);
