// The host for a headset, through OpenXR.
#pragma once

#include "host/headset_state.h"
#include "host/host.h"
#include "host/xr/handover.h"
#include "host/xr/remoting_options.h"

// Zero is a valid choice.
typedef struct XrHostOptions {
    // Told, in a sentence, when the headset is lost, why it cannot be had back yet, when it is back,
    // and when an optional feature fails.
    void (*notice)(void *context, const char *message);
    void *notice_context;
    RemotingOptions remoting;
    Handover handover;
    bool omits_depth; // No depth swapchain, and over remoting no depth stream.
    // For a headset that can listen. What it hears comes back as `say` commands.
    const char *const *phrases;
    uint32_t phrase_count;
} XrHostOptions;

// With no runtime or no headset, fails with ERROR_UNAVAILABLE and says what to do; a headset that is there
// but cannot be used gives another code. One that is lost later is not an error: begin_frame gives
// HOST_NO_FRAME until it is back. The same goes for a remote one, until it first connects.
Host *xr_host_create(const XrHostOptions *options, Error *error);

// One line that names the headset, its runtime and the blend mode. The host owns it.
const char *xr_host_description(const Host *host);
// The same for how the pictures reach the runtime. A later change is a notice.
const char *xr_host_graphics(const Host *host);
void xr_host_state(const Host *host, HeadsetState *out_state);
