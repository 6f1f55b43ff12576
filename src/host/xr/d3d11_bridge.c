#include "host/xr/d3d11_bridge.h"

#include "host/xr/d3d11_sharing.h"

#include <stdio.h>
#include <string.h>

// Windows resets a GPU that is stuck for 2 s. A software driver may take far longer to compile its shaders.
static const double PATIENCE_SECONDS = 3;
static const double SOFTWARE_PATIENCE_SECONDS = 60;

static const PictureFormat TRIAL_FORMAT = {HANDOVER_TRIAL_WIDTH, HANDOVER_TRIAL_HEIGHT,
                                           VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_D16_UNORM};

static bool may_share(const Bridge *bridge) {
    return !handover_asks_for_copy(bridge->wanted) && bridge->obstacle.code == ERROR_NONE;
}

static bool open_devices(Bridge *bridge, const LUID *adapter_luid, D3D_FEATURE_LEVEL least_level,
                         Error *error) {
    _Static_assert(sizeof(LUID) == VK_LUID_SIZE, "Vulkan gives an adapter's LUID as its bytes");
    if (!d3d11_device_open(&bridge->d3d, adapter_luid, least_level, error)) {
        return false;
    }
    GpuOptions options = {.adapter_luid = (const uint8_t *)&bridge->d3d.adapter_luid,
                          .sharing_extensions = may_share(bridge) ? D3D11_SHARING_EXTENSIONS : NULL};
    bridge->gpu = gpu_create(&options, error);
    bridge->receiver = d3d11_receiver(&bridge->d3d, bridge->gpu);
    return bridge->gpu != NULL;
}

void bridge_close(Bridge *bridge) {
    courier_close(&bridge->courier);
    gpu_destroy(bridge->gpu);
    bridge->gpu = NULL;
    d3d11_device_close(&bridge->d3d);
}

static CourierOptions courier_options(Bridge *bridge, const PictureFormat *format) {
    return (CourierOptions){
        .gpu = bridge->gpu,
        .receiver = &bridge->receiver.receiver,
        .format = *format,
        .patience = gpu_is_software(bridge->gpu) ? SOFTWARE_PATIENCE_SECONDS : PATIENCE_SECONDS,
        .skips_nt_handles = bridge->route == ROUTE_KMT_HANDLES,
        .is_never_late = bridge->wanted == HANDOVER_COPY_SYNC,
    };
}

static void settle_on(Bridge *bridge, Route route) {
    bridge->route = route;
    HandoverReport *report = &bridge->report;
    const char *drawn_on = bridge->gpu->properties.deviceName;
    const char *adapter = bridge->d3d.adapter_name;
    report->in_use = route == ROUTE_COPY ? HANDOVER_COPY : HANDOVER_SHARED;
    if (route != ROUTE_COPY) {
        snprintf(report->description, sizeof report->description,
                 "textures shared with Direct3D 11 on %.200s (%s handles)", adapter,
                 route == ROUTE_NT_HANDLES ? "NT" : "KMT");
        return;
    }
    bool was_asked = handover_asks_for_copy(bridge->wanted);
    snprintf(report->description, sizeof report->description,
             "CPU copy%s from Vulkan on %.200s to Direct3D 11 on %.200s, %s%.500s",
             bridge->wanted == HANDOVER_COPY_SYNC ? " with no delay" : "", drawn_on, adapter,
             was_asked ? "as asked" : "because sharing failed: ", was_asked ? "" : bridge->obstacle.message);
}

bool bridge_open(Bridge *out_bridge, const LUID *adapter_luid, D3D_FEATURE_LEVEL least_level, Handover wanted,
                 Error *error) {
    Bridge *bridge = out_bridge;
    *bridge = (Bridge){.wanted = wanted};
    if (wanted == HANDOVER_SHARING_BROKE) {
        error_format(&bridge->obstacle, ERROR_DEVICE,
                     "it passed its proof, but kept losing the device in use");
    }
    if (!open_devices(bridge, adapter_luid, least_level, error)) {
        return false;
    }
    Route route = ROUTE_COPY;
    if (may_share(bridge) && d3d11_can_share(&bridge->d3d, bridge->gpu, &bridge->obstacle)) {
        CourierOptions options = courier_options(bridge, &TRIAL_FORMAT);
        if (courier_open_shared(&bridge->courier, &options, &bridge->obstacle)) {
            route = bridge->courier.route;
            courier_close(&bridge->courier);
        } else if (wanted == HANDOVER_AUTO) {
            // A driver that shares badly may have lost or jammed either device, and no session holds them
            // yet.
            bridge_close(bridge);
            if (!open_devices(bridge, adapter_luid, least_level, error)) {
                return false;
            }
        }
    }
    settle_on(bridge, route);
    return handover_accepts(wanted, &bridge->obstacle, error);
}

bool bridge_open_route(Bridge *bridge, const PictureFormat *format, Error *error) {
    CourierOptions options = courier_options(bridge, format);
    if (!courier_open_as(&bridge->courier, &options, bridge->wanted, &bridge->obstacle, error)) {
        return false;
    }
    settle_on(bridge, bridge->courier.route);
    return true;
}

bool bridge_check(const Bridge *bridge, Error *error) {
    return d3d11_device_check(&bridge->d3d, error) && gpu_check(bridge->gpu, error);
}

static bool measure_on(const LUID *adapter_luid, Handover wanted, uint32_t frame_count,
                       HandoverTimes *out_times, HandoverReport *out_report, Error *error) {
    Bridge bridge;
    Courier *courier = &bridge.courier;
    bool ok = bridge_open(&bridge, adapter_luid, D3D_FEATURE_LEVEL_10_1, wanted, error) &&
              bridge_open_route(&bridge, &TRIAL_FORMAT, error) &&
              (courier->route != ROUTE_COPY || courier_prove(courier, error)) &&
              (frame_count == 0 || courier_measure(courier, frame_count, out_times, error));
    *out_report = bridge.report;
    bridge_close(&bridge);
    return ok;
}

bool handover_check(Handover wanted, const uint8_t *adapter_luid, HandoverReport *out_report, Error *error) {
    LUID luid = {0};
    if (adapter_luid) {
        memcpy(&luid, adapter_luid, sizeof luid);
    }
    return measure_on(adapter_luid ? &luid : NULL, wanted, 0, NULL, out_report, error);
}

bool handover_measure(Handover wanted, uint32_t frame_count, HandoverTimes *out_times,
                      HandoverReport *out_report, Error *error) {
    return measure_on(NULL, wanted, frame_count, out_times, out_report, error);
}
