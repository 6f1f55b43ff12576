// One connection to a headset, from the instance to the swapchains, and its session's lifecycle.
#pragma once

#include "host/host.h"
#include "host/xr/offer.h"

typedef struct Headset Headset;

Headset *xr_headset_open(Error *error);
// Asks a running session to end, and gives the runtime a moment to do that.
void xr_headset_request_exit(Headset *headset);
void xr_headset_close(Headset *headset);

const Offer *xr_headset_offer(const Headset *headset);
// The optional features that failed to open.
const Warnings *xr_headset_warnings(const Headset *headset);

// As a host's, except that the loss of the headset is a failure, with ERROR_UNAVAILABLE. The first frame's
// time is `first_time`, and the runtime's clock runs on from there.
HostStatus xr_headset_begin_frame(Headset *headset, double first_time, FrameInput *out_input, Error *error);
bool xr_headset_end_frame(Headset *headset, const Eye *eyes, const DrawList *list, Error *error);
