#include "render/gpu_timer.h"

#include <stdlib.h>

enum {
    QUERY_START,
    QUERY_STOP,
    QUERY_COUNT,
};

static bool find_valid_bits(const Gpu *gpu, uint32_t *out_bits, Error *error) {
    uint32_t count = gpu->queue_family + 1;
    VkQueueFamilyProperties *families = calloc(count, sizeof *families);
    if (!families) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    gpu->vk.vkGetPhysicalDeviceQueueFamilyProperties(gpu->physical_device, &count, families);
    *out_bits = families[gpu->queue_family].timestampValidBits;
    free(families);
    return *out_bits > 0 ||
           FAIL(error, ERROR_UNAVAILABLE, "%s cannot time its frames", gpu->properties.deviceName);
}

bool gpu_timer_create(const Gpu *gpu, GpuTimer *out_timer, Error *error) {
    *out_timer = (GpuTimer){0};
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = QUERY_COUNT,
    };
    return find_valid_bits(gpu, &out_timer->valid_bits, error) &&
           VULKAN_CALL(&gpu->vk, error, vkCreateQueryPool, gpu->device, &info, NULL, &out_timer->pool);
}

void gpu_timer_destroy(const Gpu *gpu, GpuTimer *timer) {
    gpu->vk.vkDestroyQueryPool(gpu->device, timer->pool, NULL);
    *timer = (GpuTimer){0};
}

void gpu_timer_record_start(const Gpu *gpu, const GpuTimer *timer, VkCommandBuffer commands) {
    if (timer->pool) {
        gpu->vk.vkCmdResetQueryPool(commands, timer->pool, 0, QUERY_COUNT);
        gpu->vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, timer->pool, QUERY_START);
    }
}

void gpu_timer_record_stop(const Gpu *gpu, const GpuTimer *timer, VkCommandBuffer commands) {
    if (timer->pool) {
        gpu->vk.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->pool, QUERY_STOP);
    }
}

bool gpu_timer_read(const Gpu *gpu, const GpuTimer *timer, double *out_seconds, Error *error) {
    uint64_t stamps[QUERY_COUNT] = {0};
    if (timer->pool && !VULKAN_CALL(&gpu->vk, error, vkGetQueryPoolResults, gpu->device, timer->pool, 0,
                                    QUERY_COUNT, sizeof stamps, stamps, sizeof stamps[0],
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT)) {
        return false;
    }
    // The counter may have wrapped between the two.
    uint64_t mask = timer->valid_bits < 64 ? (UINT64_C(1) << timer->valid_bits) - 1 : UINT64_MAX;
    uint64_t ticks = (stamps[QUERY_STOP] - stamps[QUERY_START]) & mask;
    *out_seconds = (double)ticks * gpu->properties.limits.timestampPeriod * 1e-9;
    return true;
}
