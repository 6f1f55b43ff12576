// The swapchains, and the layer that hands a picture to the compositor.
#pragma once

#include "host/xr/graphics.h"
#include "host/xr/passthrough.h"

typedef enum ImageState {
    IMAGE_RELEASED,
    IMAGE_ACQUIRED, // The compositor may still be reading it.
    IMAGE_WRITABLE,
} ImageState;

typedef struct Swapchain {
    SwapchainImages images;
    ImageState state;
    uint32_t index;
} Swapchain;

// Where the runtime says that the eyes will be when a frame is shown.
typedef struct Viewpoint {
    XrTime time;
    XrSpace space;
    XrView views[MAX_EYES];
    bool origin_moved; // Since the last frame, whose poses therefore mean nothing now.
} Viewpoint;

typedef struct Display {
    XrSession session;
    Graphics *graphics;
    BlendMode blend; // As the viewer sees it. It is alpha only while passthrough works.
    BlendMode listed_blend;
    Passthrough passthrough;
    Swapchain color, depth;

    Viewpoint previous; // Of the last frame, if that had a picture; else zero.
} Display;

// The display starts as zero, and is closed even if this fails.
bool xr_display_open(Display *display, Runtime *runtime, XrSession session, Graphics *graphics,
                     bool wants_depth, Error *error);
void xr_display_close(Display *display);
void xr_display_handle_event(Display *display, const XrEventDataBuffer *event);

// Each ends the frame. The picture is drawn from `eyes`, and shown as if seen from the viewpoint.
bool xr_display_show(Display *display, const Viewpoint *viewpoint, const Eye *eyes, const DrawList *list,
                     Error *error);
bool xr_display_show_nothing(Display *display, XrTime time, Error *error);
