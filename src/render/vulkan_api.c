#include "render/vulkan_api.h"

#include <string.h>

#ifdef _WIN32
#include "base/win32.h"
#define LIBRARY_NAME "vulkan-1.dll"
#define OPEN_LIBRARY(name) LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
#define FIND_SYMBOL(library, name) (void *)GetProcAddress(library, name)
#define CLOSE_LIBRARY(library) FreeLibrary(library)
#else
#include <dlfcn.h>
#define LIBRARY_NAME "libvulkan.so.1"
#define OPEN_LIBRARY(name) dlopen(name, RTLD_NOW | RTLD_LOCAL)
#define FIND_SYMBOL(library, name) dlsym(library, name)
#define CLOSE_LIBRARY(library) dlclose(library)
#endif

#define LOAD_FROM_INSTANCE(name) api->name = (PFN_##name)api->vkGetInstanceProcAddr(instance, #name);
#define LOAD_FROM_DEVICE(name) api->name = (PFN_##name)api->vkGetDeviceProcAddr(device, #name);

static void load_global(VulkanApi *api) {
    VkInstance instance = VK_NULL_HANDLE;
    VULKAN_GLOBAL_FUNCTIONS(LOAD_FROM_INSTANCE)
}

bool vulkan_open(VulkanApi *out_api, Error *error) {
    *out_api = (VulkanApi){.library = OPEN_LIBRARY(LIBRARY_NAME)};
    void *symbol = out_api->library ? FIND_SYMBOL(out_api->library, "vkGetInstanceProcAddr") : NULL;
    if (!symbol) {
        vulkan_close(out_api);
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the Vulkan library " LIBRARY_NAME " cannot be loaded; " VULKAN_INSTALL_ADVICE);
    }
    // ISO C has no cast from an object pointer to a function pointer.
    memcpy(&out_api->vkGetInstanceProcAddr, &symbol, sizeof symbol);
    load_global(out_api);
    if (!out_api->vkEnumerateInstanceVersion) {
        vulkan_close(out_api);
        return FAIL(error, ERROR_UNAVAILABLE, "the Vulkan library is older than 1.1; " VULKAN_INSTALL_ADVICE);
    }
    return true;
}

void vulkan_load_instance(VulkanApi *api, VkInstance instance) {
    VULKAN_INSTANCE_FUNCTIONS(LOAD_FROM_INSTANCE)
    VULKAN_SURFACE_FUNCTIONS(LOAD_FROM_INSTANCE)
}

void vulkan_load_device(VulkanApi *api, VkDevice device) {
    VULKAN_DEVICE_FUNCTIONS(LOAD_FROM_DEVICE)
    VULKAN_TIMELINE_FUNCTIONS(LOAD_FROM_DEVICE)
    VULKAN_SWAPCHAIN_FUNCTIONS(LOAD_FROM_DEVICE)
}

void vulkan_close(VulkanApi *api) {
    if (api->library) {
        CLOSE_LIBRARY(api->library);
    }
    *api = (VulkanApi){0};
}

static const char *result_name(VkResult result) {
#define NAME(value)                                                                                          \
    case value:                                                                                              \
        return #value
    switch (result) {
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_MEMORY_MAP_FAILED);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAME(VK_ERROR_FEATURE_NOT_PRESENT);
        NAME(VK_ERROR_INCOMPATIBLE_DRIVER);
        NAME(VK_ERROR_TOO_MANY_OBJECTS);
        NAME(VK_ERROR_FORMAT_NOT_SUPPORTED);
        NAME(VK_ERROR_OUT_OF_POOL_MEMORY);
        NAME(VK_ERROR_INVALID_EXTERNAL_HANDLE);
        NAME(VK_ERROR_SURFACE_LOST_KHR);
        NAME(VK_ERROR_NATIVE_WINDOW_IN_USE_KHR);
        NAME(VK_ERROR_OUT_OF_DATE_KHR);
    default:
        return "error";
    }
#undef NAME
}

bool vulkan_check(VkResult result, const char *call, Error *error) {
    if (result >= VK_SUCCESS) {
        return true;
    }
    bool out_of_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return FAIL(error, out_of_memory ? ERROR_OUT_OF_MEMORY : ERROR_DEVICE, "%s failed: %s (%d)", call,
                result_name(result), (int)result);
}
