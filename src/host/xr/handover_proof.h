// Trusting a route only once known pictures have come through it unchanged.
#pragma once

#include "host/xr/handover.h"
#include "host/xr/handover_courier.h"

// Sends a few patterns, colour and depth for both eyes, and compares every pixel that arrives.
bool courier_prove(Courier *courier, Error *error);

// Opens the first shared route that proves itself. The error says why each did not.
bool courier_open_shared(Courier *out_courier, const CourierOptions *options, Error *error);

// Fails if sharing is forced, and there is an obstacle to it.
bool handover_accepts(Handover wanted, const Error *obstacle, Error *error);

// `obstacle` is why sharing is known to fail, or else zero; a new reason is put there. With an obstacle, an
// automatic choice takes the copy, and a forced one fails.
bool courier_open_as(Courier *out_courier, const CourierOptions *options, Handover wanted, Error *obstacle,
                     Error *error);

// Times the courier on a pattern, with nothing drawn, and fills in a time for each frame.
bool courier_measure(Courier *courier, uint32_t frame_count, HandoverTimes *out_times, Error *error);
