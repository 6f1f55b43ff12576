// flamewalk doctor: what this machine has, and what to do about what it lacks.
#include "base/array.h"
#include "cli/print.h"
#include "cli/remoting_flags.h"
#include "host/window/window_host.h"
#include "host/xr/offer.h"
#include "render/gpu.h"

#include <cJSON.h>
#include <stdarg.h>
#include <string.h>

static const struct {
    const char *name;
    const char *without_it; // NULL if few runtimes have or need it, so that its absence is not news.
} FEATURES[FEATURE_COUNT] = {
    [FEATURE_VULKAN] = {"Vulkan", "flamewalk cannot draw in this headset"},
    [FEATURE_DEPTH_LAYER] = {"Depth layer", "the picture may be less steady while you walk"},
    [FEATURE_MSFT_HAND_INTERACTION] = {"HoloLens hands", "point with other hand input or a controller"},
    [FEATURE_EXT_HAND_INTERACTION] = {"Hand rays", "point with other hand input or a controller"},
    [FEATURE_HAND_JOINTS] = {"Hand joints", "point with other hand input or a controller"},
    [FEATURE_EYE_GAZE] = {"Eye gaze", "the gaze follows your head"},
    [FEATURE_USER_PRESENCE] = {"User presence",
                               "if the graph is misplaced once you wear the headset, recentre"},
    [FEATURE_D3D11] = {"Direct3D 11", NULL},
    [FEATURE_REMOTING] = {"Holographic Remoting", NULL},
    [FEATURE_SPEECH] = {"Speech", "use the toolbar or the keyboard"},
    [FEATURE_UNBOUNDED_SPACE] = {"Unbounded space", "graphs may drift if you walk far"},
    [FEATURE_SCENE] = {"Walls and tables", "the graph floats ahead of you"},
    [FEATURE_ANCHORS] = {"Anchors", "graphs may drift against the room"},
    [FEATURE_ANCHOR_STORE] = {"Stored anchors", "graphs are placed afresh at each start"},
    [FEATURE_PASSTHROUGH] = {"Passthrough", NULL},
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

    Offer remote_offer;
    HandoverReport handover_report;
    Error remoting, handover;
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

static void examine(Checkup *checkup, const Arguments *arguments) {
    examine_vulkan(checkup, &checkup->vulkan);
    window_host_probe(&checkup->display);
    Handover handover = handover_of_flags(arguments);
    xr_probe(handover, &checkup->offer, &checkup->openxr);
    // Second, as it replaces the active runtime for this process.
    xr_probe_remoting(arguments_value(arguments, &option_remoting_runtime), handover, &checkup->remote_offer,
                      &checkup->remoting);
    const Offer *offer = checkup->remote_offer.names_adapter ? &checkup->remote_offer : &checkup->offer;
    handover_check(handover, offer->names_adapter ? offer->adapter_luid : NULL, &checkup->handover_report,
                   &checkup->handover);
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

static bool can_use_remoting(const Checkup *checkup) {
    return can_snapshot(checkup) && !checkup->remoting.code;
}

static bool is_worth_a_row(const Offer *offer, Feature feature) {
    bool has_other_binding = feature == FEATURE_VULKAN && offer->features[FEATURE_D3D11] == SUPPORT_FULL;
    return offer->features[feature] == SUPPORT_FULL || (FEATURES[feature].without_it && !has_other_binding);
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
    Line line = {""};
    if (offer->features[feature] != SUPPORT_FULL) {
        snprintf(line.text, sizeof line.text, "%s; %s", remedy, FEATURES[feature].without_it);
    }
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

static void print_features(const Offer *offer) {
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (is_worth_a_row(offer, feature)) {
            bool present = offer->features[feature] == SUPPORT_FULL;
            Line advice = feature_advice(offer, feature);
            print_row(present, present ? NULL : advice.text, "%s (%s)", FEATURES[feature].name,
                      xr_feature_extension(feature));
        }
    }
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
    print_features(offer);
}

// Nothing has connected, so the features are only what the runtime can carry.
static void print_remoting(const Checkup *checkup) {
    printf("HoloLens 2 (Holographic Remoting)\n");
    if (checkup->remote_offer.runtime[0]) {
        print_row(true, NULL, "Runtime: %s; --remote connects it to a headset",
                  checkup->remote_offer.runtime);
    }
    if (!checkup->remoting.code) {
        print_features(&checkup->remote_offer);
    }
    print_problem(&checkup->remoting);
    if (checkup->handover.code) {
        print_row(false, NULL, "Hand-over: %s", checkup->handover.message);
    } else {
        print_row(true, NULL, "Hand-over: %s", checkup->handover_report.description);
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
    if (!checkup->offer.runtime[0] && !checkup->remoting.code) {
        print_row(true, NULL, "A HoloLens 2 needs no active runtime, as it has the one below");
    }
    print_remoting(checkup);
    printf("\nSnapshots: %s. Window: %s. Headset: %s. Remoting: %s.\n", yes_or_no(can_snapshot(checkup)),
           yes_or_no(can_open_window(checkup)), yes_or_no(can_use_headset(checkup)),
           yes_or_no(can_use_remoting(checkup)));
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

static bool add_features(cJSON *object, const Offer *offer) {
    cJSON *features = cJSON_AddArrayToObject(object, "features");
    bool ok = features != NULL;
    for (Feature feature = 0; ok && feature < FEATURE_COUNT; feature++) {
        if (is_worth_a_row(offer, feature)) {
            cJSON *row = append(features, cJSON_CreateObject());
            ok = add_text(row, "name", FEATURES[feature].name) &&
                 add_text(row, "extension", xr_feature_extension(feature)) &&
                 cJSON_AddBoolToObject(row, "available", offer->features[feature] == SUPPORT_FULL) &&
                 add_text(row, "problem", feature_advice(offer, feature).text);
        }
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
    return ok && add_features(object, offer);
}

static bool add_openxr(cJSON *object, const Checkup *checkup) {
    if (!add_text(object, "runtime", checkup->offer.runtime) ||
        !add_text(object, "problem", checkup->openxr.message)) {
        return false;
    }
    return knows_headset(checkup) ? add_headset(cJSON_AddObjectToObject(object, "headset"), &checkup->offer)
                                  : cJSON_AddNullToObject(object, "headset") != NULL;
}

static bool add_remoting(cJSON *object, const Checkup *checkup) {
    const HandoverReport *report = checkup->handover.code ? NULL : &checkup->handover_report;
    cJSON *handover = cJSON_AddObjectToObject(object, "handover");
    return add_text(object, "runtime", checkup->remote_offer.runtime) &&
           add_text(object, "problem", checkup->remoting.message) &&
           (checkup->remoting.code || add_features(object, &checkup->remote_offer)) &&
           add_text(handover, "in_use", report ? handover_name(report->in_use) : NULL) &&
           add_text(handover, "description", report ? report->description : NULL) &&
           add_text(handover, "problem", checkup->handover.message);
}

static bool print_json(const Checkup *checkup, Error *error) {
    cJSON *root = cJSON_CreateObject();
    bool ok = cJSON_AddBoolToObject(root, "can_snapshot", can_snapshot(checkup)) &&
              cJSON_AddBoolToObject(root, "can_open_window", can_open_window(checkup)) &&
              cJSON_AddBoolToObject(root, "can_use_headset", can_use_headset(checkup)) &&
              cJSON_AddBoolToObject(root, "can_use_remoting", can_use_remoting(checkup)) &&
              add_vulkan(cJSON_AddObjectToObject(root, "vulkan"), checkup) &&
              add_text(cJSON_AddObjectToObject(root, "display"), "problem", checkup->display.message) &&
              add_openxr(cJSON_AddObjectToObject(root, "openxr"), checkup) &&
              add_remoting(cJSON_AddObjectToObject(root, "remoting"), checkup);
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
    examine(&checkup, arguments);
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
    .description = "It never connects to a headset or listens for one. The exit status is 0 if at "
                   "least\nsnapshots can be drawn.",
    .options = LIST(Option *, &option_report_json, &option_remoting_runtime, &option_handover),
    .examples =
        LIST(char *, "flamewalk doctor", "flamewalk doctor --json", "flamewalk doctor --handover shared"),
    .run = run,
};
