// The graphics API through which a session receives its pictures. Nothing else in this folder knows one.
#pragma once

#include "flamewalk/draw_list.h"
#include "host/xr/handover.h"
#include "host/xr/runtime.h"

enum {
    MAX_SWAPCHAIN_IMAGES = 16
};

typedef struct FormatList {
    const int64_t *formats; // The API's own numbers, best first.
    uint32_t count;
} FormatList;

// Each image has a layer an eye.
typedef struct SwapchainImages {
    XrSwapchain handle; // Null for depth, when the runtime takes none.
    int64_t format;
    uint32_t width, height;
} SwapchainImages;

typedef struct Drawing {
    uint32_t color_index, depth_index;
    const Eye *eyes;
    const DrawList *list;
    // A binding that is quicker with a frame's delay may fill the images with the last call's picture
    // instead.
    bool may_show_previous;
    bool shows_previous; // Set if it did.
} Drawing;

// The first member of each binding's own struct.
typedef struct Graphics Graphics;
struct Graphics {
    const void *session_binding; // For the chain of XrSessionCreateInfo.
    FormatList color_formats, depth_formats;
    bool is_software;
    bool shares_textures; // With another API. An attach may change it.
    // How the pictures travel, and why, as a phrase. An attach may change it.
    char description[MESSAGE_SIZE];

    // It may outlive a session: attach and detach can repeat.
    bool (*attach)(Graphics *graphics, const SwapchainImages *color, const SwapchainImages *depth,
                   Error *error);
    bool (*draw)(Graphics *graphics, Drawing *drawing, Error *error);
    // Finishes with the swapchains, which are destroyed next. Follows a failed attach too.
    void (*detach)(Graphics *graphics);
    // Whether the GPU has been reset or removed, so that the next session needs a new Graphics.
    bool (*is_lost)(const Graphics *graphics);
    // After the session is gone.
    void (*destroy)(Graphics *graphics);
};

// Binds Vulkan where the runtime has it, and else Direct3D 11, to which `handover` applies. It needs the
// runtime's system, but no connected headset. The runtime must outlive it, and its offer gains the adapter.
Graphics *xr_graphics_create(Runtime *runtime, Handover handover, Error *error);

// The two bindings, for a runtime that has their extension. The second exists only on Windows.
Graphics *xr_vulkan_graphics_create(const Runtime *runtime, Error *error);
Graphics *xr_d3d11_graphics_create(Runtime *runtime, Handover handover, Error *error);
