// The graphics API through which a session receives its pictures. Nothing else in this folder knows one.
#pragma once

#include "flamewalk/draw_list.h"
#include "host/xr/runtime.h"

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

// The first member of each binding's own struct.
typedef struct Graphics Graphics;
struct Graphics {
    const void *session_binding; // For the chain of XrSessionCreateInfo.
    FormatList color_formats, depth_formats;
    bool is_software;

    bool (*attach)(Graphics *graphics, const SwapchainImages *color, const SwapchainImages *depth,
                   Error *error);
    bool (*draw)(Graphics *graphics, uint32_t color_index, uint32_t depth_index, const Eye *eyes,
                 const DrawList *list, Error *error);
    // Finishes with the swapchains, which are destroyed next. Follows a failed attach too.
    void (*detach)(Graphics *graphics);
    // After the session is gone.
    void (*destroy)(Graphics *graphics);
};

// XR_KHR_vulkan_enable2. The runtime must outlive it.
Graphics *xr_vulkan_graphics_create(const Runtime *runtime, Error *error);
