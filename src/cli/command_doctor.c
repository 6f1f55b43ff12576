// flamewalk doctor: what this machine has, and what to do about what it lacks.
#include "base/array.h"
#include "cli/command.h"
#include "cli/print.h"
#include "host/window/window_host.h"
#include "host/xr/offer.h"
#include "render/gpu.h"

#include <cJSON.h>
#include <stdarg.h>
#include <string.h>

static const struct {
    const char *name;
    const char *without_it;
} FEATURES[FEATURE_COUNT] = {
    [FEATURE_VULKAN] = {"Vulkan", "flamewalk cannot draw in this headset"},
    [FEATURE_DEPTH_LAYER] = {"Depth layer", "the picture may be less steady while you walk"},
    [FEATURE_MSFT_HAND_INTERACTION] = {"HoloLens hands", "point with other hand input or a controller"},
    [FEATURE_EXT_HAND_INTERACTION] = {"Hand rays", "point with other hand input or a controller"},
    [FEATURE_HAND_JOINTS] = {"Hand joints", "point with other hand input or a controller"},
    [FEATURE_EYE_GAZE] = {"Eye gaze", "the gaze follows your head"},
    [FEATURE_USER_PRESENCE] = {"User presence",
                               "if the graph is misplaced once you wear the headset, recentre"},
    [FEATURE_D3D11] = {"Direct3D 11", "it is needed only where there is no Vulkan"},
    [FEATURE_REMOTING] = {"Holographic Remoting", "it is needed only for a HoloLens 2"},
    [FEATURE_SPEECH] = {"Speech", "use the toolbar or the keyboard"},
    [FEATURE_UNBOUNDED_SPACE] = {"Unbounded space", "graphs may drift if you walk far"},
    [FEATURE_SCENE] = {"Walls and tables", "the graph floats ahead of you"},
    [FEATURE_ANCHORS] = {"Anchors", "graphs may drift against the room"},
    [FEATURE_ANCHOR_STORE] = {"Stored anchors", "graphs are placed afresh at each start"},
    [FEATURE_PASSTHROUGH] = {"Passthrough", "it is needed only where no blend mode shows the room"},
};

static const Option option_report_json = {.name = "--json", .help = "Write JSON"};

static const char NO_USABLE_DEVICE[] = "no Vulkan device can draw; " VULKAN_INSTALL_ADVICE;
static const char OPAQUE_ADVICE[] =
    "a drawn room stands in for yours; switch on passthrough if the headset has it";

// An error with no code means that all is well.
typedef struct Checkup {
    GpuDescription devices[16];
    uint32_t device_count;
    Offer offer;
    Error vulkan, display, openxr;
} Checkup;

typedef struct Line {
    char text[MESSAGE_SIZE];
} Line;

static bool examine_vulkan(Checkup *checkup, Error *error) {
    if (!gpu_list(checkup->devices, COUNT_OF(checkup->devices), &checkup->device_count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < checkup->device_count; i++) {
        if (!checkup->devices[i].unusable_because) {
            return true;
        }
    }
    return FAIL(error, ERROR_UNAVAILABLE, "%s", NO_USABLE_DEVICE);
}

static void examine(Checkup *checkup) {
    examine_vulkan(checkup, &checkup->vulkan);
    window_host_probe(&checkup->display);
    xr_probe(&checkup->offer, &checkup->openxr);
}

static bool can_snapshot(const Checkup *checkup) {
    return !checkup->vulkan.code;
}

static bool can_open_window(const Checkup *checkup) {
    return can_snapshot(checkup) && !checkup->display.code;
}

static bool can_use_headset(const Checkup *checkup) {
    return can_snapshot(checkup) && !checkup->openxr.code;
}

// Usable or not. The blend modes are the last of its description to be read.
static bool knows_headset(const Checkup *checkup) {
    return checkup->offer.blend_mode_count > 0;
}

static Line vulkan_version(const GpuDescription *device) {
    Line line;
    snprintf(line.text, sizeof line.text, "%u.%u.%u", VK_API_VERSION_MAJOR(device->api_version),
             VK_API_VERSION_MINOR(device->api_version), VK_API_VERSION_PATCH(device->api_version));
    return line;
}

static Line feature_advice(const Offer *offer, Feature feature) {
    const char *remedy = offer->features[feature] == SUPPORT_NONE
                             ? "not in this runtime (a newer or another one may have it)"
                             : "not in this headset, or switched off in its settings";
    Line line;
    snprintf(line.text, sizeof line.text, "%s; %s", remedy, FEATURES[feature].without_it);
    return line;
}

// The advice may be NULL.
PRINTF_LIKE(3, 4) static void print_row(bool present, const char *advice, const char *format, ...) {
    Line line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    printf("  %-9s", present ? "ok" : "missing");
    print_harmless(stdout, line.text);
    printf("%s%s\n", advice ? ": " : "", advice ? advice : "");
}

static void print_problem(const Error *error) {
    if (error->code) {
        print_row(false, NULL, "%s", error->message);
    }
}

static void print_vulkan(const Checkup *checkup) {
    printf("Vulkan\n");
    for (uint32_t i = 0; i < checkup->device_count; i++) {
        const GpuDescription *device = &checkup->devices[i];
        const char *caveat = device->is_software ? "draws on the CPU, which is too slow for a headset" : NULL;
        print_row(!device->unusable_because, device->unusable_because ? device->unusable_because : caveat,
                  "%s, Vulkan %s", device->name, vulkan_version(device).text);
    }
    print_problem(&checkup->vulkan);
}

static void print_headset(const Offer *offer) {
    print_row(true, NULL, "Headset: %s, %u x %u an eye", offer->headset, offer->width, offer->height);
    char modes[64] = "";
    for (uint32_t i = 0; i < offer->blend_mode_count; i++) {
        size_t used = strlen(modes);
        snprintf(modes + used, sizeof modes - used, "%s%s", i ? ", " : "",
                 xr_blend_mode_name(offer->blend_modes[i]));
    }
    bool sees_room = xr_best_blend_mode(offer) != BLEND_OPAQUE;
    print_row(sees_room, sees_room ? NULL : OPAQUE_ADVICE, "See-through (blend modes: %s)", modes);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        bool present = offer->features[feature] == SUPPORT_FULL;
        Line advice = feature_advice(offer, feature);
        print_row(present, present ? NULL : advice.text, "%s (%s)", FEATURES[feature].name,
                  xr_feature_extension(feature));
    }
}

static const char *yes_or_no(bool answer) {
    return answer ? "yes" : "no";
}

static void print_text(const Checkup *checkup) {
    print_vulkan(checkup);
    printf("Display\n");
    if (!checkup->display.code) {
        print_row(true, NULL, "A window can be opened");
    }
    print_problem(&checkup->display);
    printf("OpenXR\n");
    if (checkup->offer.runtime[0]) {
        print_row(true, NULL, "Runtime: %s", checkup->offer.runtime);
    }
    if (knows_headset(checkup)) {
        print_headset(&checkup->offer);
    }
    print_problem(&checkup->openxr);
    printf("\nSnapshots: %s. Window: %s. Headset: %s.\n", yes_or_no(can_snapshot(checkup)),
           yes_or_no(can_open_window(checkup)), yes_or_no(can_use_headset(checkup)));
}

// cJSON's functions take a NULL parent and fail, so one check of each value covers its parents too.
static bool add_text(cJSON *object, const char *key, const char *text) {
    return text && *text ? cJSON_AddStringToObject(object, key, text) : cJSON_AddNullToObject(object, key);
}

static cJSON *append(cJSON *array, cJSON *item) {
    if (!cJSON_AddItemToArray(array, item)) {
        cJSON_Delete(item);
        return NULL;
    }
    return item;
}

static bool add_vulkan(cJSON *object, const Checkup *checkup) {
    cJSON *devices = cJSON_AddArrayToObject(object, "devices");
    bool ok = devices && add_text(object, "problem", checkup->vulkan.message);
    for (uint32_t i = 0; ok && i < checkup->device_count; i++) {
        const GpuDescription *device = &checkup->devices[i];
        cJSON *row = append(devices, cJSON_CreateObject());
        ok = add_text(row, "name", device->name) && add_text(row, "version", vulkan_version(device).text) &&
             cJSON_AddBoolToObject(row, "software", device->is_software) &&
             add_text(row, "problem", device->unusable_because);
    }
    return ok;
}

static bool add_headset(cJSON *object, const Offer *offer) {
    bool ok = add_text(object, "name", offer->headset) &&
              cJSON_AddNumberToObject(object, "width", offer->width) &&
              cJSON_AddNumberToObject(object, "height", offer->height);
    cJSON *modes = cJSON_AddArrayToObject(object, "blend_modes");
    for (uint32_t i = 0; ok && i < offer->blend_mode_count; i++) {
        ok = append(modes, cJSON_CreateString(xr_blend_mode_name(offer->blend_modes[i])));
    }
    cJSON *features = cJSON_AddArrayToObject(object, "features");
    for (Feature feature = 0; ok && feature < FEATURE_COUNT; feature++) {
        bool present = offer->features[feature] == SUPPORT_FULL;
        cJSON *row = append(features, cJSON_CreateObject());
        Line advice = feature_advice(offer, feature);
        ok = add_text(row, "name", FEATURES[feature].name) &&
             add_text(row, "extension", xr_feature_extension(feature)) &&
             cJSON_AddBoolToObject(row, "available", present) &&
             add_text(row, "problem", present ? NULL : advice.text);
    }
    return ok;
}

static bool add_openxr(cJSON *object, const Checkup *checkup) {
    if (!add_text(object, "runtime", checkup->offer.runtime) ||
        !add_text(object, "problem", checkup->openxr.message)) {
        return false;
    }
    return knows_headset(checkup) ? add_headset(cJSON_AddObjectToObject(object, "headset"), &checkup->offer)
                                  : cJSON_AddNullToObject(object, "headset") != NULL;
}

static bool print_json(const Checkup *checkup, Error *error) {
    cJSON *root = cJSON_CreateObject();
    bool ok = cJSON_AddBoolToObject(root, "can_snapshot", can_snapshot(checkup)) &&
              cJSON_AddBoolToObject(root, "can_open_window", can_open_window(checkup)) &&
              cJSON_AddBoolToObject(root, "can_use_headset", can_use_headset(checkup)) &&
              add_vulkan(cJSON_AddObjectToObject(root, "vulkan"), checkup) &&
              add_text(cJSON_AddObjectToObject(root, "display"), "problem", checkup->display.message) &&
              add_openxr(cJSON_AddObjectToObject(root, "openxr"), checkup);
    char *text = ok ? cJSON_Print(root) : NULL;
    cJSON_Delete(root);
    if (!text) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    printf("%s\n", text);
    cJSON_free(text);
    return true;
}

static bool run(const Arguments *arguments, Error *error) {
    Checkup checkup = {0};
    examine(&checkup);
    if (!arguments_has(arguments, &option_report_json)) {
        print_text(&checkup);
    } else if (!print_json(&checkup, error)) {
        return false;
    }
    fflush(stdout); // The report comes before the error, also when both go to one file.
    return can_snapshot(&checkup) || FAIL(error, ERROR_UNAVAILABLE, "nothing can be drawn without Vulkan");
}

const Command command_doctor = {
    .name = "doctor",
    .summary = "Check Vulkan, the display and the headset, and say what to do about anything missing",
    .description = "The exit status is 0 if at least snapshots can be drawn.",
    .options = LIST(Option *, &option_report_json),
    .examples = LIST(char *, "flamewalk doctor", "flamewalk doctor --json"),
    .run = run,
};
