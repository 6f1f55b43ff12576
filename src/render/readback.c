#include "render/readback.h"

#include <string.h>

static void record_copy(const Gpu *gpu, VkCommandBuffer commands, const GpuImage *image,
                        VkImageAspectFlags aspect, VkBuffer buffer) {
    VkBufferImageCopy region = {
        .imageSubresource = {aspect, 0, 0, image->layer_count},
        .imageExtent = {image->width, image->height, 1},
    };
    gpu->vk.vkCmdCopyImageToBuffer(commands, image->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1,
                                   &region);
    record_transfer_barrier(gpu, commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

static void put_side_by_side(const GpuImage *image, size_t row_size, const uint8_t *layers,
                             uint8_t *out_rows) {
    for (size_t layer = 0; layer < image->layer_count; layer++) {
        for (size_t y = 0; y < image->height; y++) {
            memcpy(out_rows + (y * image->layer_count + layer) * row_size,
                   layers + (layer * image->height + y) * row_size, row_size);
        }
    }
}

bool read_back_image(const Gpu *gpu, const GpuImage *image, VkImageAspectFlags aspect, size_t pixel_size,
                     void *out_pixels, Error *error) {
    size_t row_size = image->width * pixel_size;
    GpuBuffer buffer = {0};
    Submission submission = {0};
    bool read = gpu_buffer_create(gpu, (VkDeviceSize)row_size * image->height * image->layer_count,
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT, &buffer, error) &&
                submission_create(gpu, &submission, error) && submission_begin(gpu, &submission, error);
    if (read) {
        record_copy(gpu, submission.commands, image, aspect, buffer.buffer);
        read = submission_submit(gpu, &submission, VK_NULL_HANDLE, VK_NULL_HANDLE, error) &&
               submission_wait(gpu, &submission, error);
    }
    if (read) {
        put_side_by_side(image, row_size, buffer.bytes, out_pixels);
    }
    submission_destroy(gpu, &submission);
    gpu_buffer_destroy(gpu, &buffer);
    return read;
}
