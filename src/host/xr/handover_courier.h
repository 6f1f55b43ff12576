// The near side of the hand-over: it owns the images that the renderer draws into, and takes what they hold
// to a receiver. No wait for the receiver or the GPU lasts longer than its patience.
#pragma once

#include "host/xr/handover_receiver.h"

typedef struct CourierOptions {
    const Gpu *gpu;
    Receiver *receiver;
    PictureFormat format;
    double patience;       // In seconds.
    bool skips_nt_handles; // They are known to fail.
    bool is_never_late;    // It does not prefer the previous picture.
} CourierOptions;

// A picture on its way. There are two, so that the GPU can fill one while the CPU empties the other.
typedef struct Parcel {
    Submission submission;
    GpuBuffer planes; // Only on the copy route.
} Parcel;

typedef struct Courier {
    CourierOptions options;
    Route route;
    GpuImage color, depth;
    Parcel parcels[2];
    uint64_t sent_count;

    SharedPlanes shared;
    GpuBuffer depth_transit; // Vulkan 1.1 copies between depth and colour images only through a buffer.
} Courier;

// The layout in which the renderer is to leave the colour image.
#define COURIER_COLOR_LAYOUT VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL

// After a failure, or a close, the courier is zero. Closing that does nothing.
bool courier_open(Courier *out_courier, const CourierOptions *options, Route route, Error *error);
void courier_close(Courier *courier);

// Fills the images from memory, and leaves them as the renderer would.
bool courier_load(Courier *courier, const uint8_t *planes, Error *error);

// Starts what the images hold on its way. One delivery follows each sending.
bool courier_send(Courier *courier, Error *error);
// Whether it is quicker to deliver the picture before the last: the CPU then need not wait for the GPU.
bool courier_prefers_previous(const Courier *courier);
bool courier_deliver(Courier *courier, bool previous, Destination destination, Error *error);
