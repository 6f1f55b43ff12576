// Keeps a headset connected: when one is lost, this host waits for it behind begin_frame.
#include "host/xr/xr_host.h"

#include "base/clock.h"
#include "host/xr/headset.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double FIRST_RETRY_SECONDS = 0.25;
static const double LONGEST_RETRY_SECONDS = 4;
static const double RETRY_POLL_SECONDS = 0.05;
// A connection that is lost before it has ended this many frames counts as one more failed retry.
static const uint32_t FRAMES_TO_TRUST = 10;

typedef struct XrHost {
    Host host;
    XrHostOptions options;
    char description[MESSAGE_SIZE];
    Headset *headset; // NULL while it is lost.

    // The last frame's time, and when that was by the wall clock: each connection has a clock of its own.
    double frame_time, frame_clock;

    bool away;             // From the loss until the next frame.
    uint32_t frames_ended; // On this connection, up to FRAMES_TO_TRUST.
    double retry_delay, retry_at;
    Error obstacle; // The last reason that the user was given.
} XrHost;

static void notify(const XrHost *self, const char *news, const char *detail) {
    if (self->options.notice) {
        char message[2 * MESSAGE_SIZE];
        snprintf(message, sizeof message, "%s: %s", news, detail);
        self->options.notice(self->options.notice_context, message);
    }
}

static bool connect_headset(XrHost *self, Error *error) {
    self->headset = xr_headset_open(error);
    if (!self->headset) {
        return false;
    }
    self->frames_ended = 0;
    const Warnings *warnings = xr_headset_warnings(self->headset);
    for (size_t i = 0; i < warnings->count && i < MAX_WARNINGS; i++) {
        notify(self, "warning", warnings->messages[i]);
    }
    const Offer *offer = xr_headset_offer(self->headset);
    snprintf(self->description, sizeof self->description, "%s on %s, %s display", offer->headset,
             offer->runtime, xr_blend_mode_name(xr_best_blend_mode(offer)));
    return true;
}

static void wait_to_retry(XrHost *self, const Error *obstacle) {
    if (!self->away) {
        self->away = true;
        notify(self, "lost the headset, and waiting for it", obstacle->message);
    } else if (strcmp(obstacle->message, self->obstacle.message) != 0) {
        notify(self, "still waiting for the headset", obstacle->message);
    }
    self->obstacle = *obstacle;
    self->retry_at = clock_now() + self->retry_delay;
    self->retry_delay = fmin(2 * self->retry_delay, LONGEST_RETRY_SECONDS);
}

// Any failure ends the connection, since a frame that broke off cannot be followed by another. That includes
// the instance: what comes back may be another headset on another GPU. Returns whether it was only a loss.
static bool absorb_loss(XrHost *self, Error *error) {
    xr_headset_close(self->headset);
    self->headset = NULL;
    if (error->code != ERROR_UNAVAILABLE) {
        return false;
    }
    wait_to_retry(self, error);
    *error = (Error){0};
    return true;
}

// No failure here is final: a runtime that is half restarted can fail in any way.
static void retry(XrHost *self) {
    Error obstacle = {0};
    if (clock_now() < self->retry_at) {
        clock_sleep(RETRY_POLL_SECONDS);
    } else if (!connect_headset(self, &obstacle)) {
        wait_to_retry(self, &obstacle);
    }
}

static HostStatus begin_frame(Host *host, bool settled, FrameInput *out_input, Error *error) {
    (void)settled; // A head is never still.
    XrHost *self = (XrHost *)host;
    if (!self->headset) {
        retry(self);
        return HOST_NO_FRAME;
    }
    double time_by_clock = self->frame_time + (clock_now() - self->frame_clock);
    HostStatus status = xr_headset_begin_frame(self->headset, time_by_clock, out_input, error);
    if (status != HOST_FRAME) {
        return status == HOST_FAILED && absorb_loss(self, error) ? HOST_NO_FRAME : status;
    }
    out_input->time = fmax(out_input->time, self->frame_time);
    self->frame_time = out_input->time;
    self->frame_clock = clock_now();
    if (self->away) {
        // The new session has an origin of its own, and knows nothing of a pinch in the old one.
        self->away = false;
        out_input->recentred = true;
        out_input->focus_lost = true;
        notify(self, "the headset is back", self->description);
    }
    return HOST_FRAME;
}

static bool end_frame(Host *host, const FrameInput *input, const DrawList *list, Error *error) {
    XrHost *self = (XrHost *)host;
    if (!xr_headset_end_frame(self->headset, input->eyes, list, error)) {
        return absorb_loss(self, error);
    }
    if (self->frames_ended < FRAMES_TO_TRUST && ++self->frames_ended == FRAMES_TO_TRUST) {
        self->retry_delay = FIRST_RETRY_SECONDS;
    }
    return true;
}

static void destroy(Host *host) {
    XrHost *self = (XrHost *)host;
    if (self->headset) {
        xr_headset_request_exit(self->headset);
        xr_headset_close(self->headset);
    }
    free(self);
}

Host *xr_host_create(const XrHostOptions *options, Error *error) {
    XrHost *self = calloc(1, sizeof *self);
    if (!self) {
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    self->host = (Host){.begin_frame = begin_frame, .end_frame = end_frame, .destroy = destroy};
    self->options = *options;
    self->retry_delay = FIRST_RETRY_SECONDS;
    self->frame_clock = clock_now();
    if (!connect_headset(self, error)) {
        free(self);
        return NULL;
    }
    return &self->host;
}

const char *xr_host_description(const Host *host) {
    return ((const XrHost *)host)->description;
}
