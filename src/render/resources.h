// Buffers, images and command buffers, each with what it needs to exist. Destroying one zeroes it, and is
// safe on one that is zero or whose creation failed.
#pragma once

#include "render/gpu.h"

// Mapped for life, and coherent.
typedef struct GpuBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint8_t *bytes;
} GpuBuffer;

bool gpu_buffer_create(const Gpu *gpu, VkDeviceSize size, VkBufferUsageFlags usage, GpuBuffer *out_buffer,
                       Error *error);
void gpu_buffer_destroy(const Gpu *gpu, GpuBuffer *buffer);

// Zero counts mean one.
typedef struct GpuImageOptions {
    uint32_t width, height;
    uint32_t layer_count, level_count;
    VkSampleCountFlagBits samples;
    VkFormat format;
    VkImageUsageFlags usage;
} GpuImageOptions;

typedef struct GpuImage {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view; // A 2D array.
    uint32_t width, height, layer_count;
} GpuImage;

bool gpu_image_create(const Gpu *gpu, const GpuImageOptions *options, GpuImage *out_image, Error *error);
void gpu_image_destroy(const Gpu *gpu, GpuImage *image);

// One side of a barrier.
typedef struct ImageUse {
    VkImageLayout layout;
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} ImageUse;

void record_image_barrier(const Gpu *gpu, VkCommandBuffer commands, VkImage image,
                          VkImageSubresourceRange range, ImageUse before, ImageUse after);

// A command buffer that is recorded, submitted and waited for, over and over.
typedef struct Submission {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool in_flight;
} Submission;

bool submission_create(const Gpu *gpu, Submission *out_submission, Error *error);
// It must not be in flight.
void submission_destroy(const Gpu *gpu, Submission *submission);
// Waits for its last use, then starts recording.
bool submission_begin(const Gpu *gpu, Submission *submission, Error *error);
// Either semaphore may be null. Only colour output waits for `wait`.
bool submission_submit(const Gpu *gpu, Submission *submission, VkSemaphore wait, VkSemaphore signal,
                       Error *error);
bool submission_wait(const Gpu *gpu, Submission *submission, Error *error);
