#include "host/xr/handover_courier.h"

#include "base/array.h"

#include <string.h>

static const VkPipelineStageFlags TRANSFER = VK_PIPELINE_STAGE_TRANSFER_BIT;

static const ImageUse READ = {.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                              .stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
                              .access = VK_ACCESS_TRANSFER_READ_BIT};
static const ImageUse WRITTEN = {.layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                 .stages = VK_PIPELINE_STAGE_TRANSFER_BIT,
                                 .access = VK_ACCESS_TRANSFER_WRITE_BIT};
static const ImageUse DISCARDED = {.layout = VK_IMAGE_LAYOUT_UNDEFINED,
                                   .stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT};
static const ImageUse DEPTH_DRAWN = {.layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                                     .stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                               VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
                                     .access = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
// A Direct3D 11 texture is acquired from the general or the undefined layout, and released in the general.
static const ImageUse ACQUIRED = {.layout = VK_IMAGE_LAYOUT_UNDEFINED,
                                  .stages = VK_PIPELINE_STAGE_TRANSFER_BIT};
static const ImageUse RELEASED = {.layout = VK_IMAGE_LAYOUT_GENERAL,
                                  .stages = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT};

static const VkImageSubresourceRange ALL_COLOR = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                                                  VK_REMAINING_ARRAY_LAYERS};
static const VkImageSubresourceRange ALL_DEPTH = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0,
                                                  VK_REMAINING_ARRAY_LAYERS};

static bool create_images(Courier *courier, Error *error) {
    const Gpu *gpu = courier->options.gpu;
    const PictureFormat *format = &courier->options.format;
    const VkImageUsageFlags copied = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    GpuImageOptions color = {
        .width = format->width,
        .height = format->height,
        .layer_count = MAX_EYES,
        .format = format->color,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | copied,
    };
    GpuImageOptions depth = color;
    depth.format = format->depth;
    depth.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | copied;
    return gpu_image_create(gpu, &color, &courier->color, error) &&
           (format->depth == VK_FORMAT_UNDEFINED || gpu_image_create(gpu, &depth, &courier->depth, error));
}

// Each eye's depth has a place of its own in it, as a copy must start at a multiple of four bytes.
static VkDeviceSize transit_offset(const Courier *courier, uint32_t eye) {
    return (VkDeviceSize)eye * courier->depth.width * courier->depth.height * sizeof(float);
}

static bool create_parcels(Courier *courier, Error *error) {
    const Gpu *gpu = courier->options.gpu;
    size_t size = picture_size(&courier->options.format);
    bool copies = courier->route == ROUTE_COPY;
    for (size_t i = 0; i < COUNT_OF(courier->parcels); i++) {
        Parcel *parcel = &courier->parcels[i];
        if (!submission_create(gpu, &parcel->submission, error) ||
            (copies &&
             !gpu_buffer_create(gpu, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT, &parcel->planes, error))) {
            return false;
        }
    }
    return copies || !courier->depth.image ||
           gpu_buffer_create_local(gpu, transit_offset(courier, MAX_EYES), &courier->depth_transit, error);
}

bool courier_open(Courier *out_courier, const CourierOptions *options, Route route, Error *error) {
    *out_courier = (Courier){.options = *options, .route = route};
    Receiver *receiver = options->receiver;
    if (!gpu_check_size(options->gpu, options->format.width, options->format.height, error) ||
        !receiver->open(receiver, &options->format, route, &out_courier->shared, error) ||
        !create_images(out_courier, error) || !create_parcels(out_courier, error)) {
        courier_close(out_courier);
        return false;
    }
    return true;
}

void courier_close(Courier *courier) {
    const Gpu *gpu = courier->options.gpu;
    if (!gpu) {
        return;
    }
    // This ends: the queue is never given a semaphore to wait for that has not been reached already.
    gpu_wait_idle(gpu);
    Receiver *receiver = courier->options.receiver;
    Error ignored;
    if (courier->sent_count > 0) {
        (void)receiver->finish(receiver, courier->options.patience, &ignored);
    }
    for (size_t i = 0; i < COUNT_OF(courier->parcels); i++) {
        submission_destroy(gpu, &courier->parcels[i].submission);
        gpu_buffer_destroy(gpu, &courier->parcels[i].planes);
    }
    for (size_t plane = 0; plane < MAX_PLANES; plane++) {
        gpu_image_destroy(gpu, &courier->shared.images[plane]);
    }
    gpu->vk.vkDestroySemaphore(gpu->device, courier->shared.sent, NULL);
    gpu->vk.vkDestroySemaphore(gpu->device, courier->shared.taken, NULL);
    gpu_buffer_destroy(gpu, &courier->depth_transit);
    gpu_image_destroy(gpu, &courier->color);
    gpu_image_destroy(gpu, &courier->depth);
    // Last, as an import by a KMT handle does not keep its texture alive.
    receiver->close(receiver);
    *courier = (Courier){0};
}

static VkBufferImageCopy region_of(const Courier *courier, VkImageAspectFlags aspect, uint32_t first_layer,
                                   uint32_t layer_count, VkDeviceSize offset) {
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {aspect, 0, first_layer, layer_count},
        .imageExtent = {courier->color.width, courier->color.height, 1},
    };
}

static VkBufferImageCopy color_planes(const Courier *courier) {
    return region_of(courier, VK_IMAGE_ASPECT_COLOR_BIT, 0, MAX_EYES, 0);
}

static VkBufferImageCopy depth_planes(const Courier *courier) {
    return region_of(courier, VK_IMAGE_ASPECT_DEPTH_BIT, 0, MAX_EYES,
                     plane_offset(&courier->options.format, FIRST_DEPTH_PLANE));
}

static void record_to_image(const Gpu *gpu, VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                            VkBufferImageCopy region) {
    gpu->vk.vkCmdCopyBufferToImage(commands, buffer, image, WRITTEN.layout, 1, &region);
}

static void record_to_buffer(const Gpu *gpu, VkCommandBuffer commands, VkImage image, VkBuffer buffer,
                             VkBufferImageCopy region) {
    gpu->vk.vkCmdCopyImageToBuffer(commands, image, READ.layout, buffer, 1, &region);
}

static void record_load(const Courier *courier, VkCommandBuffer commands, VkBuffer planes) {
    const Gpu *gpu = courier->options.gpu;
    record_image_barrier(gpu, commands, courier->color.image, ALL_COLOR, DISCARDED, WRITTEN);
    record_to_image(gpu, commands, planes, courier->color.image, color_planes(courier));
    record_image_barrier(gpu, commands, courier->color.image, ALL_COLOR, WRITTEN, READ);
    if (courier->depth.image) {
        record_image_barrier(gpu, commands, courier->depth.image, ALL_DEPTH, DISCARDED, WRITTEN);
        record_to_image(gpu, commands, planes, courier->depth.image, depth_planes(courier));
        record_image_barrier(gpu, commands, courier->depth.image, ALL_DEPTH, WRITTEN, DEPTH_DRAWN);
    }
}

bool courier_load(Courier *courier, const uint8_t *planes, Error *error) {
    const Gpu *gpu = courier->options.gpu;
    size_t size = picture_size(&courier->options.format);
    GpuBuffer staging = {0};
    Submission submission = {0};
    bool loaded = gpu_buffer_create(gpu, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &staging, error) &&
                  submission_create(gpu, &submission, error) && submission_begin(gpu, &submission, error);
    if (loaded) {
        memcpy(staging.bytes, planes, size);
        record_load(courier, submission.commands, staging.buffer);
        loaded = submission_submit(gpu, &submission, VK_NULL_HANDLE, VK_NULL_HANDLE, error) &&
                 submission_wait_for(gpu, &submission, courier->options.patience, error);
    }
    if (submission.in_flight) {
        gpu_wait_idle(gpu); // The system resets a GPU that hangs.
    }
    submission_destroy(gpu, &submission);
    gpu_buffer_destroy(gpu, &staging);
    return loaded;
}

static void record_to_memory(const Courier *courier, VkCommandBuffer commands, VkBuffer planes) {
    const Gpu *gpu = courier->options.gpu;
    record_to_buffer(gpu, commands, courier->color.image, planes, color_planes(courier));
    if (courier->depth.image) {
        record_to_buffer(gpu, commands, courier->depth.image, planes, depth_planes(courier));
    }
    record_transfer_barrier(gpu, commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

static void record_to_transit(const Courier *courier, VkCommandBuffer commands) {
    const Gpu *gpu = courier->options.gpu;
    // The last picture passed through the same buffer.
    record_transfer_barrier(gpu, commands, TRANSFER, VK_ACCESS_TRANSFER_WRITE_BIT);
    for (uint32_t eye = 0; eye < MAX_EYES; eye++) {
        record_to_buffer(gpu, commands, courier->depth.image, courier->depth_transit.buffer,
                         region_of(courier, VK_IMAGE_ASPECT_DEPTH_BIT, eye, 1, transit_offset(courier, eye)));
    }
    record_transfer_barrier(gpu, commands, TRANSFER, VK_ACCESS_TRANSFER_READ_BIT);
}

static void record_to_shared(const Courier *courier, VkCommandBuffer commands) {
    const Gpu *gpu = courier->options.gpu;
    if (courier->depth.image) {
        record_to_transit(courier, commands);
    }
    for (uint32_t plane = 0; plane < plane_count(&courier->options.format); plane++) {
        VkImage shared = courier->shared.images[plane].image;
        uint32_t eye = plane % MAX_EYES;
        record_image_transfer(gpu, commands, shared, ALL_COLOR, ACQUIRED, WRITTEN, VK_QUEUE_FAMILY_EXTERNAL,
                              gpu->queue_family);
        if (plane < FIRST_DEPTH_PLANE) {
            VkImageCopy copy = {
                .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, eye, 1},
                .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                .extent = {courier->color.width, courier->color.height, 1},
            };
            gpu->vk.vkCmdCopyImage(commands, courier->color.image, READ.layout, shared, WRITTEN.layout, 1,
                                   &copy);
        } else {
            record_to_image(
                gpu, commands, courier->depth_transit.buffer, shared,
                region_of(courier, VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, transit_offset(courier, eye)));
        }
        record_image_transfer(gpu, commands, shared, ALL_COLOR, WRITTEN, RELEASED, gpu->queue_family,
                              VK_QUEUE_FAMILY_EXTERNAL);
    }
}

// The CPU waits before the queue is told to, because a queue's wait has no time limit.
static bool wait_until_taken(const Courier *courier, Timepoint taken, Error *error) {
    const Gpu *gpu = courier->options.gpu;
    double seconds = courier->options.patience;
    VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &taken.semaphore,
        .pValues = &taken.value,
    };
    VkResult result = gpu->vk.vkWaitSemaphoresKHR(gpu->device, &info, (uint64_t)(seconds * 1e9));
    if (result == VK_TIMEOUT) {
        return FAIL(error, ERROR_DEVICE, "Direct3D's signal did not reach Vulkan within %g s", seconds);
    }
    return vulkan_check(result, "vkWaitSemaphoresKHR", error);
}

static Parcel *parcel_of(Courier *courier, uint64_t number) {
    return &courier->parcels[number % COUNT_OF(courier->parcels)];
}

bool courier_send(Courier *courier, Error *error) {
    const Gpu *gpu = courier->options.gpu;
    uint64_t number = courier->sent_count + 1;
    Parcel *parcel = parcel_of(courier, number);
    Submission *submission = &parcel->submission;
    Timepoint taken = {courier->shared.taken, number - 1};
    bool copies = courier->route == ROUTE_COPY;
    if ((!copies && !wait_until_taken(courier, taken, error)) ||
        !submission_wait_for(gpu, submission, courier->options.patience, error) ||
        !submission_begin(gpu, submission, error)) {
        return false;
    }
    VkImage depth = courier->depth.image;
    if (depth) {
        record_image_barrier(gpu, submission->commands, depth, ALL_DEPTH, DEPTH_DRAWN, READ);
    }
    if (copies) {
        record_to_memory(courier, submission->commands, parcel->planes.buffer);
    } else {
        record_to_shared(courier, submission->commands);
    }
    if (depth) {
        record_image_barrier(gpu, submission->commands, depth, ALL_DEPTH, READ, DEPTH_DRAWN);
    }
    courier->sent_count = number;
    return copies ? submission_submit(gpu, submission, VK_NULL_HANDLE, VK_NULL_HANDLE, error)
                  : submission_submit_between(gpu, submission, taken,
                                              (Timepoint){courier->shared.sent, number}, error);
}

bool courier_prefers_previous(const Courier *courier) {
    return courier->route == ROUTE_COPY && !courier->options.is_never_late && courier->sent_count > 1;
}

bool courier_deliver(Courier *courier, bool previous, Destination destination, Error *error) {
    Receiver *receiver = courier->options.receiver;
    uint64_t number = courier->sent_count - previous;
    if (courier->route == ROUTE_COPY) {
        Parcel *parcel = parcel_of(courier, number);
        if (!submission_wait_for(courier->options.gpu, &parcel->submission, courier->options.patience,
                                 error)) {
            return false;
        }
        receiver->upload(receiver, parcel->planes.bytes);
    }
    return receiver->deliver(receiver, number, destination, error);
}
