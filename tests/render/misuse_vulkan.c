// Commits the fault that its argument names, to show that the test rig notices.
#include "render/resources.h"

#include <stdio.h>
#include <string.h>

static void create_fence(const Gpu *gpu, VkStructureType type, bool destroy) {
    VkFenceCreateInfo info = {.sType = type};
    VkFence fence = VK_NULL_HANDLE;
    gpu->vk.vkCreateFence(gpu->device, &info, NULL, &fence);
    if (destroy) {
        gpu->vk.vkDestroyFence(gpu->device, fence, NULL);
    }
}

// Two writes to one image with no barrier between them.
static void record_hazard(const Gpu *gpu) {
    Error error;
    GpuBuffer buffer = {0};
    GpuImage image = {0};
    Submission submission = {0};
    GpuImageOptions options = {.width = 1,
                               .height = 1,
                               .format = VK_FORMAT_R8_UNORM,
                               .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
    if (gpu_buffer_create(gpu, 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &buffer, &error) &&
        gpu_image_create(gpu, &options, &image, &error) && submission_create(gpu, &submission, &error) &&
        submission_begin(gpu, &submission, &error)) {
        VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = {1, 1, 1}};
        for (int i = 0; i < 2; i++) {
            gpu->vk.vkCmdCopyBufferToImage(submission.commands, buffer.buffer, image.image,
                                           VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
        }
    }
    submission_destroy(gpu, &submission);
    gpu_image_destroy(gpu, &image);
    gpu_buffer_destroy(gpu, &buffer);
}

int main(int count, char **arguments) {
    Error error;
    Gpu *gpu = gpu_create(&(GpuOptions){0}, &error);
    if (!gpu) {
        puts(error.message);
        return 1;
    }
    const char *fault = count > 1 ? arguments[1] : "";
    if (strcmp(fault, "invalid") == 0) {
        create_fence(gpu, VK_STRUCTURE_TYPE_EVENT_CREATE_INFO, true);
    } else if (strcmp(fault, "leak") == 0) {
        create_fence(gpu, VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, false);
    } else if (strcmp(fault, "hazard") == 0) {
        record_hazard(gpu);
    }
    gpu_destroy(gpu);
    return 0;
}
