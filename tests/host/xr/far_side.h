// Plays the other API's part on a shared route, with the same Vulkan device.
#pragma once

#include "host/xr/handover_proof.h"

// With timeline semaphores. Destroy it with gpu_destroy.
Gpu *far_side_create_gpu(void);
uint64_t far_side_counter(const Gpu *gpu, VkSemaphore semaphore);
void far_side_signal(const Gpu *gpu, VkSemaphore semaphore, uint64_t value);
// Waits until the picture has been sent, and takes the planes over from the layout in which Direct3D wants
// them.
void far_side_read(const Gpu *gpu, const PictureFormat *format, const SharedPlanes *shared, uint64_t number,
                   uint8_t *out_planes);

// Each colour order and depth format, and none. The odd size gives rows and planes that are not aligned.
extern const PictureFormat FAR_SIDE_FORMATS[3];
