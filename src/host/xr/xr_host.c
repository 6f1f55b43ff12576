// The Host around a tether: when the headset is away, this host waits for it behind begin_frame.
#include "host/xr/xr_host.h"

#include "base/clock.h"
#include "host/xr/tether.h"

#include <math.h>
#include <stdlib.h>

typedef struct XrHost {
    Host host;
    Tether tether;

    // The last frame's time, and when that was by the wall clock: each connection has a clock of its own.
    double frame_time, frame_clock;
} XrHost;

static HostStatus begin_frame(Host *host, bool settled, FrameInput *out_input, Error *error) {
    (void)settled; // A head is never still.
    XrHost *self = (XrHost *)host;
    Tether *tether = &self->tether;
    if (!tether->headset) {
        return xr_tether_advance(tether, error) ? HOST_NO_FRAME : HOST_FAILED;
    }
    double time_by_clock = self->frame_time + (clock_now() - self->frame_clock);
    HostStatus status =
        xr_headset_begin_frame(tether->headset, time_by_clock, host->anchor_wishes, out_input, error);
    xr_tether_tell_of_warnings(tether);
    if (status != HOST_FRAME) {
        return status == HOST_FAILED && xr_tether_absorb_loss(tether, error) ? HOST_NO_FRAME : status;
    }
    out_input->time = fmax(out_input->time, self->frame_time);
    self->frame_time = out_input->time;
    self->frame_clock = clock_now();
    if (xr_tether_begin_frame(tether)) {
        // The new session has an origin of its own, and knows nothing of a pinch in the old one.
        out_input->recentred = true;
        out_input->focus_lost = true;
    }
    return HOST_FRAME;
}

static bool end_frame(Host *host, const FrameInput *input, const DrawList *list, Error *error) {
    Tether *tether = &((XrHost *)host)->tether;
    if (!xr_headset_end_frame(tether->headset, input->eyes, list, error)) {
        return xr_tether_absorb_loss(tether, error);
    }
    xr_tether_end_frame(tether);
    return true;
}

static void destroy(Host *host) {
    xr_tether_close(&((XrHost *)host)->tether);
    free(host);
}

Host *xr_host_create(const XrHostOptions *options, Error *error) {
    XrHost *self = calloc(1, sizeof *self);
    if (!self) {
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    self->host = (Host){.begin_frame = begin_frame, .end_frame = end_frame, .destroy = destroy};
    self->frame_clock = clock_now();
    if (!xr_tether_open(&self->tether, options, error)) {
        destroy(&self->host);
        return NULL;
    }
    return &self->host;
}

const char *xr_host_description(const Host *host) {
    return ((const XrHost *)host)->tether.description;
}

const char *xr_host_graphics(const Host *host) {
    return ((const XrHost *)host)->tether.graphics;
}

void xr_host_state(const Host *host, HeadsetState *out_state) {
    xr_tether_state(&((const XrHost *)host)->tether, out_state);
}
