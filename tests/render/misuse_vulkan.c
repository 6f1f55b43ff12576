// Commits the fault that its argument names, to show that the test rig notices.
#include "render/gpu.h"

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
    }
    gpu_destroy(gpu);
    return 0;
}
