// XR_KHR_vulkan_enable2 and swapchains, with real images on the program's own device.
#include "stand_in.h"

#include <dlfcn.h>
#include <stdlib.h>

static const VulkanApi *const vk = &stand_in.vk;

static void must(VkResult result) {
    if (result != VK_SUCCESS) {
        fprintf(stderr, "stand-in runtime: Vulkan error %d\n", (int)result);
        abort();
    }
}

static XrResult get_requirements(XrInstance instance, XrSystemId system,
                                 XrGraphicsRequirementsVulkan2KHR *requirements) {
    (void)instance, (void)system;
    MAY_FAIL(xrGetVulkanGraphicsRequirements2KHR);
    stand_in.requirements_read = true;
    requirements->minApiVersionSupported = XR_MAKE_VERSION(stand_in.rig->offer.needs_vulkan_2 ? 2 : 1, 1, 99);
    requirements->maxApiVersionSupported = XR_MAKE_VERSION(2, 1, 99);
    return XR_SUCCESS;
}

static XrResult create_vulkan_instance(XrInstance instance, const XrVulkanInstanceCreateInfoKHR *info,
                                       VkInstance *out_instance, VkResult *out_result) {
    (void)instance;
    MAY_FAIL(xrCreateVulkanInstanceKHR);
    stand_in.vk.vkGetInstanceProcAddr = info->pfnGetInstanceProcAddr;
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)vk->vkGetInstanceProcAddr(NULL, "vkCreateInstance");
    *out_result = create(info->vulkanCreateInfo, info->vulkanAllocator, out_instance);
    if (*out_result == VK_SUCCESS) {
        vulkan_load_instance(&stand_in.vk, *out_instance);
    }
    // If the validation layer is there, it stays loaded, so that leaks.txt can know it by name at exit.
    (void)dlopen("libVkLayer_khronos_validation.so", RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    return XR_SUCCESS;
}

static XrResult get_vulkan_device(XrInstance instance, const XrVulkanGraphicsDeviceGetInfoKHR *info,
                                  VkPhysicalDevice *out_device) {
    (void)instance;
    MAY_FAIL(xrGetVulkanGraphicsDevice2KHR);
    VkPhysicalDevice devices[16];
    uint32_t count = 0;
    must(vk->vkEnumeratePhysicalDevices(info->vulkanInstance, &count, NULL));
    DEMAND(count > 0 && count <= COUNT_OF(devices), XR_ERROR_RUNTIME_FAILURE);
    must(vk->vkEnumeratePhysicalDevices(info->vulkanInstance, &count, devices));
    *out_device = stand_in.physical_device = devices[0];
    return XR_SUCCESS;
}

static XrResult create_vulkan_device(XrInstance instance, const XrVulkanDeviceCreateInfoKHR *info,
                                     VkDevice *out_device, VkResult *out_result) {
    (void)instance;
    MAY_FAIL(xrCreateVulkanDeviceKHR);
    DEMAND(info->vulkanPhysicalDevice == stand_in.physical_device, XR_ERROR_HANDLE_INVALID);
    *out_result = vk->vkCreateDevice(info->vulkanPhysicalDevice, info->vulkanCreateInfo,
                                     info->vulkanAllocator, out_device);
    if (*out_result == VK_SUCCESS) {
        vulkan_load_device(&stand_in.vk, *out_device);
    }
    return XR_SUCCESS;
}

static XrResult enumerate_formats(XrSession session, uint32_t capacity, uint32_t *out_count,
                                  int64_t *out_formats) {
    (void)session;
    MAY_FAIL(xrEnumerateSwapchainFormats);
    int64_t formats[4] = {VK_FORMAT_R8G8B8A8_UNORM};
    uint32_t count = 1;
    if (!stand_in.rig->offer.no_srgb_format) {
        formats[count++] = VK_FORMAT_R8G8B8A8_SRGB;
    }
    if (!stand_in.rig->offer.no_depth_format) {
        formats[count++] = VK_FORMAT_D32_SFLOAT;
    }
    return copy_list(formats, count, sizeof *formats, capacity, out_count, out_formats);
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties memory;
    vk->vkGetPhysicalDeviceMemoryProperties(stand_in.physical_device, &memory);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
           (memory.memoryTypes[info.memoryTypeIndex].propertyFlags & flags) != flags) {
        info.memoryTypeIndex++;
    }
    VkDeviceMemory allocation = VK_NULL_HANDLE;
    must(vk->vkAllocateMemory(stand_in.binding.device, &info, NULL, &allocation));
    return allocation;
}

// Only the usage that was asked for, so that the Vulkan validation layer sees any other.
static VkImageUsageFlags vulkan_usage(XrSwapchainUsageFlags usage) {
    VkImageUsageFlags flags = VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    if (usage & XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT) {
        flags |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    }
    if (usage & XR_SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) {
        flags |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    }
    return flags;
}

static XrResult create_swapchain(XrSession session, const XrSwapchainCreateInfo *info,
                                 XrSwapchain *out_handle) {
    MAY_FAIL(xrCreateSwapchain);
    bool is_depth = info->format == VK_FORMAT_D32_SFLOAT;
    Swapchain *swapchain = &stand_in.session.swapchains[is_depth];
    DEMAND(is_depth || info->format == VK_FORMAT_R8G8B8A8_SRGB, XR_ERROR_SWAPCHAIN_FORMAT_UNSUPPORTED);
    Rig *rig = stand_in.rig;
    // Only the plain size can be captured.
    DEMAND((info->width == RIG_WIDTH && info->height == RIG_HEIGHT) ||
               (rig->offer.size_factor && !rig->capture),
           XR_ERROR_VALIDATION_FAILURE);
    DEMAND(info->arraySize == MAX_EYES && info->faceCount == 1 && info->mipCount == 1 &&
               info->sampleCount == 1,
           XR_ERROR_VALIDATION_FAILURE);
    if (is_depth && rig->offer.refuses_depth_swapchain) {
        return XR_ERROR_FEATURE_UNSUPPORTED;
    }
    rig->swapchain_size = (XrExtent2Di){(int32_t)info->width, (int32_t)info->height};
    DEMAND(!swapchain->alive, XR_ERROR_LIMIT_REACHED);
    // The two run out of step, so that mixing up their indices shows.
    *swapchain = (Swapchain){.alive = true, .is_depth = is_depth, .index = is_depth};
    VkImageCreateInfo image = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = (VkFormat)info->format,
        .extent = {info->width, info->height, 1},
        .mipLevels = 1,
        .arrayLayers = MAX_EYES,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = vulkan_usage(info->usageFlags),
    };
    VkDevice device = stand_in.binding.device;
    for (size_t i = 0; i < IMAGES_PER_SWAPCHAIN; i++) {
        VkMemoryRequirements needs;
        must(vk->vkCreateImage(device, &image, NULL, &swapchain->images[i]));
        vk->vkGetImageMemoryRequirements(device, swapchain->images[i], &needs);
        swapchain->memories[i] = allocate(needs, 0);
        must(vk->vkBindImageMemory(device, swapchain->images[i], swapchain->memories[i], 0));
    }
    *out_handle = make_handle(XR_OBJECT_TYPE_SWAPCHAIN, swapchain, session);
    return XR_SUCCESS;
}

static XrResult destroy_swapchain(XrSwapchain handle) {
    Swapchain *swapchain = object_of(handle);
    if (XR_FAILED(end_handle(__func__, handle, XR_OBJECT_TYPE_SWAPCHAIN))) {
        return XR_ERROR_HANDLE_INVALID;
    }
    for (size_t i = 0; i < IMAGES_PER_SWAPCHAIN; i++) {
        vk->vkDestroyImage(stand_in.binding.device, swapchain->images[i], NULL);
        vk->vkFreeMemory(stand_in.binding.device, swapchain->memories[i], NULL);
    }
    swapchain->alive = false;
    return XR_SUCCESS;
}

static XrResult enumerate_images(XrSwapchain handle, uint32_t capacity, uint32_t *out_count,
                                 XrSwapchainImageBaseHeader *out_images) {
    MAY_FAIL(xrEnumerateSwapchainImages);
    XrSwapchainImageVulkan2KHR images[IMAGES_PER_SWAPCHAIN];
    for (size_t i = 0; i < IMAGES_PER_SWAPCHAIN; i++) {
        images[i] = (XrSwapchainImageVulkan2KHR){.type = XR_TYPE_SWAPCHAIN_IMAGE_VULKAN2_KHR,
                                                 .image = ((Swapchain *)object_of(handle))->images[i]};
    }
    return copy_list(images, IMAGES_PER_SWAPCHAIN, sizeof *images, capacity, out_count, out_images);
}

static XrResult acquire_image(XrSwapchain handle, const XrSwapchainImageAcquireInfo *info,
                              uint32_t *out_index) {
    (void)info;
    MAY_FAIL(xrAcquireSwapchainImage);
    Swapchain *swapchain = object_of(handle);
    DEMAND(!swapchain->acquired, XR_ERROR_CALL_ORDER_INVALID);
    swapchain->acquired = true;
    swapchain->released = false;
    *out_index = swapchain->index = (swapchain->index + 1) % IMAGES_PER_SWAPCHAIN;
    return XR_SUCCESS;
}

static XrResult wait_image(XrSwapchain handle, const XrSwapchainImageWaitInfo *info) {
    MAY_FAIL(xrWaitSwapchainImage);
    Swapchain *swapchain = object_of(handle);
    DEMAND(swapchain->acquired && !swapchain->waited, XR_ERROR_CALL_ORDER_INVALID);
    if (swapchain->is_depth && stand_in.rig->depth_image_busy) {
        DEMAND(info->timeout != XR_INFINITE_DURATION, XR_TIMEOUT_EXPIRED);
        return XR_TIMEOUT_EXPIRED;
    }
    swapchain->waited = true;
    return XR_SUCCESS;
}

static XrResult release_image(XrSwapchain handle, const XrSwapchainImageReleaseInfo *info) {
    (void)info;
    MAY_FAIL(xrReleaseSwapchainImage);
    Swapchain *swapchain = object_of(handle);
    DEMAND(swapchain->waited, XR_ERROR_CALL_ORDER_INVALID);
    swapchain->acquired = swapchain->waited = false;
    swapchain->released = true;
    return XR_SUCCESS;
}

// Starts from the layout in which the specification wants images back: the validation layer checks it.
static void record_copy(VkCommandBuffer commands, const Swapchain *swapchain, VkBuffer buffer) {
    VkImageAspectFlags aspect = swapchain->is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
        .oldLayout = swapchain->is_depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                                         : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = swapchain->images[swapchain->index],
        .subresourceRange = {aspect, 0, 1, 0, MAX_EYES},
    };
    VkBufferImageCopy copy = {.imageSubresource = {aspect, 0, 0, MAX_EYES},
                              .imageExtent = {RIG_WIDTH, RIG_HEIGHT, 1}};
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must(vk->vkBeginCommandBuffer(commands, &begin));
    vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                             0, NULL, 0, NULL, 1, &barrier);
    vk->vkCmdCopyImageToBuffer(commands, barrier.image, barrier.newLayout, buffer, 1, &copy);
    must(vk->vkEndCommandBuffer(commands));
}

static void copy_to_buffer(const Swapchain *swapchain, VkBuffer buffer) {
    const XrGraphicsBindingVulkan2KHR *binding = &stand_in.binding;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = binding->queueFamilyIndex};
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    must(vk->vkCreateCommandPool(binding->device, &pool, NULL, &info.commandPool));
    must(vk->vkAllocateCommandBuffers(binding->device, &info, &commands));
    record_copy(commands, swapchain, buffer);

    VkQueue queue = VK_NULL_HANDLE;
    vk->vkGetDeviceQueue(binding->device, binding->queueFamilyIndex, binding->queueIndex, &queue);
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    must(vk->vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    must(vk->vkQueueWaitIdle(queue));
    vk->vkDestroyCommandPool(binding->device, info.commandPool, NULL);
}

void capture_swapchain(const Swapchain *swapchain, void *out_pixels) {
    VkDevice device = stand_in.binding.device;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = sizeof stand_in.rig->frame.colors,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer = VK_NULL_HANDLE;
    VkMemoryRequirements needs;
    must(vk->vkCreateBuffer(device, &info, NULL, &buffer));
    vk->vkGetBufferMemoryRequirements(device, buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    must(vk->vkBindBufferMemory(device, buffer, memory, 0));
    copy_to_buffer(swapchain, buffer);

    void *mapped = NULL;
    must(vk->vkMapMemory(device, memory, 0, info.size, 0, &mapped));
    memcpy(out_pixels, mapped, info.size);
    vk->vkDestroyBuffer(device, buffer, NULL);
    vk->vkFreeMemory(device, memory, NULL);
}

const Function GRAPHICS_FUNCTIONS[] = {
    FUNCTION(xrGetVulkanGraphicsRequirements2KHR, get_requirements, "XR_KHR_vulkan_enable2"),
    FUNCTION(xrCreateVulkanInstanceKHR, create_vulkan_instance, "XR_KHR_vulkan_enable2"),
    FUNCTION(xrGetVulkanGraphicsDevice2KHR, get_vulkan_device, "XR_KHR_vulkan_enable2"),
    FUNCTION(xrCreateVulkanDeviceKHR, create_vulkan_device, "XR_KHR_vulkan_enable2"),
    FUNCTION(xrEnumerateSwapchainFormats, enumerate_formats, NULL),
    FUNCTION(xrCreateSwapchain, create_swapchain, NULL),
    FUNCTION(xrDestroySwapchain, destroy_swapchain, NULL),
    FUNCTION(xrEnumerateSwapchainImages, enumerate_images, NULL),
    FUNCTION(xrAcquireSwapchainImage, acquire_image, NULL),
    FUNCTION(xrWaitSwapchainImage, wait_image, NULL),
    FUNCTION(xrReleaseSwapchainImage, release_image, NULL),
    {0},
};
