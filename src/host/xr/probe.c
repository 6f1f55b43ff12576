// What `doctor` learns about the runtimes.
#include "host/xr/headset.h"

static bool probe(const XrHostOptions *options, Offer *out_offer, Error *error) {
    *out_offer = (Offer){0};
    Instance *instance = xr_instance_allocate(options, error);
    if (!instance) {
        return false;
    }
    Runtime *runtime = &instance->runtime;
    bool ok = xr_instance_start(instance, error);
    // Without a connection, the remoting runtime has only placeholders to tell.
    bool has_headset = runtime->system && !xr_runtime_has(runtime, FEATURE_REMOTING);
    Headset *headset = ok && has_headset ? xr_headset_open(instance, error) : NULL;
    ok = ok && (headset || !has_headset);
    if (has_headset && runtime->offer.blend_mode_count == 0) {
        // A headset that gives no session may still say what it is.
        Error ignored;
        (void)xr_runtime_describe_headset(runtime, &ignored);
    }
    *out_offer = runtime->offer;
    xr_headset_close(headset);
    xr_instance_close(instance);
    return ok;
}

bool xr_probe(Handover handover, Offer *out_offer, Error *error) {
    return probe(&(XrHostOptions){.handover = handover}, out_offer, error);
}

bool xr_probe_remoting(const char *runtime_path, Handover handover, Offer *out_offer, Error *error) {
    XrHostOptions options = {.remoting = {.mode = REMOTING_CONNECT, .runtime_path = runtime_path},
                             .handover = handover};
    return probe(&options, out_offer, error);
}
