// Copies what was drawn back to the CPU.
#pragma once

#include "render/resources.h"

// The image is in VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL. Its layers are put side by side, the first on the
// left. Waits for the copy, and so for the frames before it.
bool read_back_image(const Gpu *gpu, const GpuImage *image, VkImageAspectFlags aspect, size_t pixel_size,
                     void *out_pixels, Error *error);
