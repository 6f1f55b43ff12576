// The far side of the hand-over: the API that the runtime binds. The near side knows it only through this,
// and so can be tested on any system.
#pragma once

#include "flamewalk/frame_input.h"
#include "render/resources.h"

typedef enum Route {
    ROUTE_NT_HANDLES,  // Shared textures.
    ROUTE_KMT_HANDLES, // The same, by an older kind of handle, which some drivers do better.
    ROUTE_COPY,
} Route;

typedef struct PictureFormat {
    uint32_t width, height; // Of one eye.
    VkFormat color;         // 8-bit sRGB, as RGBA or BGRA.
    VkFormat depth;         // D16, D32, or undefined for none.
} PictureFormat;

// A picture travels as planes: the colour of each eye, then the depth of each. Depth goes in a colour format
// of the same bits, as neither arrays nor depth buffers can be shared everywhere. In memory, planes lie in
// that order, with no padding.
enum {
    FIRST_DEPTH_PLANE = MAX_EYES,
    MAX_PLANES = 2 * MAX_EYES,
};

static inline uint32_t plane_count(const PictureFormat *format) {
    return format->depth == VK_FORMAT_UNDEFINED ? FIRST_DEPTH_PLANE : MAX_PLANES;
}

static inline VkFormat plane_format(const PictureFormat *format, uint32_t plane) {
    if (plane < FIRST_DEPTH_PLANE) {
        return format->color;
    }
    return format->depth == VK_FORMAT_D16_UNORM ? VK_FORMAT_R16_UNORM : VK_FORMAT_R32_SFLOAT;
}

static inline uint32_t plane_pixel_size(const PictureFormat *format, uint32_t plane) {
    return plane_format(format, plane) == VK_FORMAT_R16_UNORM ? 2 : 4;
}

static inline size_t plane_offset(const PictureFormat *format, uint32_t plane) {
    size_t pixel_sizes = 0;
    for (uint32_t before = 0; before < plane; before++) {
        pixel_sizes += plane_pixel_size(format, before);
    }
    return pixel_sizes * format->width * format->height;
}

static inline size_t picture_size(const PictureFormat *format) {
    return plane_offset(format, plane_count(format));
}

// The receiver's textures and fences as Vulkan sees them. The semaphores count pictures, from 1.
typedef struct SharedPlanes {
    GpuImage images[MAX_PLANES];
    VkSemaphore sent;  // Vulkan has written the planes.
    VkSemaphore taken; // The receiver has read them.
} SharedPlanes;

// Textures of the receiver's API, with a layer an eye.
typedef struct Destination {
    void *color, *depth;
} Destination;

// The first member of the implementation's struct.
typedef struct Receiver Receiver;
struct Receiver {
    // Makes a texture for each plane. On a shared route it imports them, and the caller destroys whatever
    // is in `out_shared` before it closes. Close follows a failure too.
    bool (*open)(Receiver *receiver, const PictureFormat *format, Route route, SharedPlanes *out_shared,
                 Error *error);
    void (*close)(Receiver *receiver);

    // On the copy route: fills the planes' textures from memory, which is free again on return.
    void (*upload)(Receiver *receiver, const uint8_t *planes);
    // On a shared route: whether `sent` has reached the number, as the receiver sees it.
    bool (*sees_sent)(Receiver *receiver, uint64_t number);
    // Starts to copy the planes' textures to the destination. On a shared route, that waits on the GPU for
    // `sent` to reach the number, and ends by setting `taken` to it.
    bool (*deliver)(Receiver *receiver, uint64_t number, Destination destination, Error *error);
    // Waits for all that it has started.
    bool (*finish)(Receiver *receiver, double seconds, Error *error);

    // A destination like a runtime's, but which can be read. It lasts until end_trial or close.
    bool (*begin_trial)(Receiver *receiver, Destination *out_destination, Error *error);
    bool (*read_trial)(Receiver *receiver, double seconds, uint8_t *out_planes, Error *error);
    void (*end_trial)(Receiver *receiver);
};
