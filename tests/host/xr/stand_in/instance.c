// The loader's way in, the instance and the system.
#include "stand_in.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

StandIn stand_in;

static const XrSystemId SYSTEM_ID = 7;
static const char *const EXTENSIONS[] = {
    "XR_KHR_vulkan_enable2",   "XR_KHR_composition_layer_depth", "XR_MSFT_hand_interaction",
    "XR_EXT_hand_interaction", "XR_EXT_hand_tracking",           "XR_EXT_eye_gaze_interaction",
    "XR_EXT_user_presence",
};

XrResult count_call(const char *name) {
    Rig *rig = stand_in.rig;
    if (++rig->call_count != rig->failing_call && strcmp(name, rig->failing_function) != 0) {
        return XR_SUCCESS;
    }
    snprintf(rig->failed_function, sizeof rig->failed_function, "%s", name);
    return rig->failure;
}

XrResult violate(const char *function, const char *rule, XrResult result) {
    if (!stand_in.rig->violation[0]) {
        snprintf(stand_in.rig->violation, sizeof stand_in.rig->violation, "%s demands %s", function, rule);
    }
    return result;
}

bool is_enabled(const char *extension) {
    return !extension || strstr(stand_in.extensions, extension);
}

XrResult copy_list(const void *items, uint32_t count, size_t item_size, uint32_t capacity,
                   uint32_t *out_count, void *out_items) {
    *out_count = count;
    if (capacity >= count) {
        memcpy(out_items, items, count * item_size);
    }
    return capacity == 0 || capacity >= count ? XR_SUCCESS : XR_ERROR_SIZE_INSUFFICIENT;
}

static bool is_hidden(const char *extension) {
    return strstr(stand_in.rig->offer.hidden_extensions, extension) != NULL;
}

static XrResult enumerate_extensions(const char *layer, uint32_t capacity, uint32_t *out_count,
                                     XrExtensionProperties *out_extensions) {
    (void)layer;
    XrExtensionProperties listed[COUNT_OF(EXTENSIONS)];
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        if (!is_hidden(EXTENSIONS[i])) {
            listed[count] =
                (XrExtensionProperties){.type = XR_TYPE_EXTENSION_PROPERTIES, .extensionVersion = 1};
            snprintf(listed[count++].extensionName, XR_MAX_EXTENSION_NAME_SIZE, "%s", EXTENSIONS[i]);
        }
    }
    return copy_list(listed, count, sizeof *listed, capacity, out_count, out_extensions);
}

static XrResult create_instance(const XrInstanceCreateInfo *info, XrInstance *out_instance) {
    MAY_FAIL(xrCreateInstance);
    Rig *rig = stand_in.rig;
    XrVersion version = info->applicationInfo.apiVersion;
    DEMAND(XR_VERSION_MAJOR(version) == 1 && XR_VERSION_MINOR(version) == 0,
           XR_ERROR_API_VERSION_UNSUPPORTED);
    DEMAND(rig->live_instances == 0, XR_ERROR_LIMIT_REACHED);
    if (rig->offer.no_service) {
        return XR_ERROR_RUNTIME_FAILURE;
    }
    stand_in = (StandIn){.rig = rig};
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
        DEMAND(!is_hidden(info->enabledExtensionNames[i]), XR_ERROR_EXTENSION_NOT_PRESENT);
        size_t used = strlen(stand_in.extensions);
        snprintf(stand_in.extensions + used, RIG_TEXT_SIZE, "%s ", info->enabledExtensionNames[i]);
    }
    rig->live_instances++;
    rig->instances_created++;
    rig->events_polled = rig->events_pushed;
    // Each instance's clock starts earlier than the last one's, as it may after a restart.
    rig->time = (XrTime)1000000000000000 / rig->instances_created;
    *out_instance = (XrInstance)&stand_in;
    return XR_SUCCESS;
}

static XrResult destroy_instance(XrInstance instance) {
    (void)instance;
    stand_in.rig->live_instances--;
    // The specification allows it, but the program's Vulkan device would have gone before its session.
    DEMAND(!stand_in.session.alive, XR_SUCCESS);
    return XR_SUCCESS;
}

static XrResult get_instance_properties(XrInstance instance, XrInstanceProperties *properties) {
    (void)instance;
    MAY_FAIL(xrGetInstanceProperties);
    properties->runtimeVersion = XR_MAKE_VERSION(1, 2, 3);
    snprintf(properties->runtimeName, sizeof properties->runtimeName, "Stand-in");
    return XR_SUCCESS;
}

static XrResult get_system(XrInstance instance, const XrSystemGetInfo *info, XrSystemId *out_system) {
    (void)instance;
    MAY_FAIL(xrGetSystem);
    DEMAND(info->formFactor == XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY, XR_ERROR_FORM_FACTOR_UNSUPPORTED);
    *out_system = SYSTEM_ID;
    return stand_in.rig->offer.no_headset ? XR_ERROR_FORM_FACTOR_UNAVAILABLE : XR_SUCCESS;
}

static XrResult get_system_properties(XrInstance instance, XrSystemId system,
                                      XrSystemProperties *properties) {
    (void)instance;
    MAY_FAIL(xrGetSystemProperties);
    DEMAND(system == SYSTEM_ID, XR_ERROR_SYSTEM_INVALID);
    snprintf(properties->systemName, sizeof properties->systemName, "Test headset");
    const RigOffer *offer = &stand_in.rig->offer;
    for (XrBaseOutStructure *next = properties->next; next; next = next->next) {
        if (next->type == XR_TYPE_SYSTEM_HAND_TRACKING_PROPERTIES_EXT) {
            DEMAND(is_enabled("XR_EXT_hand_tracking"), XR_ERROR_VALIDATION_FAILURE);
            ((XrSystemHandTrackingPropertiesEXT *)next)->supportsHandTracking = !offer->no_hand_tracker;
        } else if (next->type == XR_TYPE_SYSTEM_EYE_GAZE_INTERACTION_PROPERTIES_EXT) {
            DEMAND(is_enabled("XR_EXT_eye_gaze_interaction"), XR_ERROR_VALIDATION_FAILURE);
            ((XrSystemEyeGazeInteractionPropertiesEXT *)next)->supportsEyeGazeInteraction =
                !offer->no_eye_tracker;
        }
    }
    return XR_SUCCESS;
}

static XrResult enumerate_views(XrInstance instance, XrSystemId system, XrViewConfigurationType type,
                                uint32_t capacity, uint32_t *out_count, XrViewConfigurationView *out_views) {
    (void)instance;
    MAY_FAIL(xrEnumerateViewConfigurationViews);
    DEMAND(system == SYSTEM_ID, XR_ERROR_SYSTEM_INVALID);
    DEMAND(type == XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, XR_ERROR_VIEW_CONFIGURATION_TYPE_UNSUPPORTED);
    uint32_t factor = stand_in.rig->offer.size_factor ? stand_in.rig->offer.size_factor : 1;
    XrViewConfigurationView view = {
        .type = XR_TYPE_VIEW_CONFIGURATION_VIEW,
        .recommendedImageRectWidth = factor * RIG_WIDTH,
        .maxImageRectWidth = 2 * factor * RIG_WIDTH,
        .recommendedImageRectHeight = factor * RIG_HEIGHT,
        .maxImageRectHeight = 2 * factor * RIG_HEIGHT,
        .recommendedSwapchainSampleCount = 1,
        .maxSwapchainSampleCount = 1,
    };
    XrViewConfigurationView views[MAX_EYES] = {view, view};
    return copy_list(views, MAX_EYES, sizeof view, capacity, out_count, out_views);
}

bool offers_blend_mode(XrEnvironmentBlendMode mode) {
    const XrEnvironmentBlendMode *modes = stand_in.rig->offer.blend_modes;
    for (size_t i = 0; modes[i]; i++) {
        if (modes[i] == mode) {
            return true;
        }
    }
    return !modes[0] && mode == XR_ENVIRONMENT_BLEND_MODE_OPAQUE;
}

static XrResult enumerate_blend_modes(XrInstance instance, XrSystemId system, XrViewConfigurationType type,
                                      uint32_t capacity, uint32_t *out_count,
                                      XrEnvironmentBlendMode *out_modes) {
    (void)instance;
    MAY_FAIL(xrEnumerateEnvironmentBlendModes);
    DEMAND(system == SYSTEM_ID, XR_ERROR_SYSTEM_INVALID);
    DEMAND(type == XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, XR_ERROR_VIEW_CONFIGURATION_TYPE_UNSUPPORTED);
    static const XrEnvironmentBlendMode OPAQUE_ONLY[] = {XR_ENVIRONMENT_BLEND_MODE_OPAQUE, 0};
    const XrEnvironmentBlendMode *modes = stand_in.rig->offer.blend_modes;
    modes = modes[0] ? modes : OPAQUE_ONLY;
    uint32_t count = 0;
    while (modes[count]) {
        count++;
    }
    return copy_list(modes, count, sizeof *modes, capacity, out_count, out_modes);
}

static const Function INSTANCE_FUNCTIONS[] = {
    FUNCTION(xrEnumerateInstanceExtensionProperties, enumerate_extensions, NULL),
    FUNCTION(xrCreateInstance, create_instance, NULL),
    FUNCTION(xrDestroyInstance, destroy_instance, NULL),
    FUNCTION(xrGetInstanceProperties, get_instance_properties, NULL),
    FUNCTION(xrGetSystem, get_system, NULL),
    FUNCTION(xrGetSystemProperties, get_system_properties, NULL),
    FUNCTION(xrEnumerateViewConfigurationViews, enumerate_views, NULL),
    FUNCTION(xrEnumerateEnvironmentBlendModes, enumerate_blend_modes, NULL),
    {0},
};

static XrResult get_function(XrInstance instance, const char *name, PFN_xrVoidFunction *out_function) {
    (void)instance;
    const Function *tables[] = {INSTANCE_FUNCTIONS, SESSION_FUNCTIONS, INPUT_FUNCTIONS, GRAPHICS_FUNCTIONS};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const Function *entry = tables[i]; entry->name; entry++) {
            if (strcmp(entry->name, name) == 0 && is_enabled(entry->extension) &&
                strcmp(stand_in.rig->offer.missing_function, name) != 0) {
                *out_function = entry->function;
                return XR_SUCCESS;
            }
        }
    }
    *out_function = NULL;
    return XR_ERROR_FUNCTION_UNSUPPORTED;
}

static Rig *map_rig(void) {
    const char *path = getenv(RIG_FILE_VARIABLE);
    int file = path ? open(path, O_RDWR) : -1;
    if (file < 0) {
        return NULL;
    }
    void *rig = mmap(NULL, sizeof(Rig), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return rig == MAP_FAILED ? NULL : rig;
}

// The loader's interface, version 1. The 1.0 headers leave it out.
typedef struct RuntimeRequest {
    uint32_t type, version;
    size_t size;
    uint32_t interface_version;
    XrVersion api_version;
    PFN_xrGetInstanceProcAddr get_function;
} RuntimeRequest;

__attribute__((visibility("default"))) XrResult xrNegotiateLoaderRuntimeInterface(const void *loader_info,
                                                                                  RuntimeRequest *request);

XrResult xrNegotiateLoaderRuntimeInterface(const void *loader_info, RuntimeRequest *request) {
    (void)loader_info;
    stand_in.rig = stand_in.rig ? stand_in.rig : map_rig();
    if (!stand_in.rig || request->size != sizeof *request) {
        return XR_ERROR_INITIALIZATION_FAILED;
    }
    request->interface_version = 1;
    request->api_version = XR_MAKE_VERSION(1, 0, 0);
    request->get_function = get_function;
    return XR_SUCCESS;
}
