// What the active OpenXR runtime and its headset have to offer.
#pragma once

#include "base/error.h"
#include "flamewalk/frame_input.h"
#include "host/xr/handover.h"

typedef enum Feature {
    FEATURE_VULKAN,
    FEATURE_DEPTH_LAYER,
    FEATURE_MSFT_HAND_INTERACTION,
    FEATURE_EXT_HAND_INTERACTION,
    FEATURE_HAND_JOINTS,
    FEATURE_EYE_GAZE,
    FEATURE_USER_PRESENCE,
    FEATURE_D3D11,
    FEATURE_REMOTING,
    FEATURE_SPEECH,
    FEATURE_UNBOUNDED_SPACE,
    FEATURE_SCENE,
    FEATURE_ANCHORS,
    FEATURE_ANCHOR_STORE,
    FEATURE_PASSTHROUGH,
    FEATURE_COUNT,
} Feature;

typedef enum Support {
    SUPPORT_NONE,
    SUPPORT_RUNTIME_ONLY, // The runtime has the extension, but the headset lacks the hardware or refuses it.
    SUPPORT_UNUSED,       // The runtime has the extension, but it is of no use here, and is not enabled.
    SUPPORT_FULL,
} Support;

enum {
    OFFER_NAME_SIZE = 256,
    OFFER_MAX_BLEND_MODES = 3,
};

typedef struct Offer {
    char runtime[OFFER_NAME_SIZE]; // With its version. Empty if there is none.
    Support features[FEATURE_COUNT];
    bool names_adapter; // As one that takes Direct3D does.
    uint8_t adapter_luid[8];

    char headset[OFFER_NAME_SIZE];
    uint32_t width, height; // Of one eye's image.
    uint32_t blend_mode_count;
    BlendMode blend_modes[OFFER_MAX_BLEND_MODES]; // The runtime's favourite first.
} Offer;

// Opens the headset as the host does, but never begins the session, so nothing is shown. On failure, the
// offer holds what was learnt until then.
bool xr_probe(Handover handover, Offer *out_offer, Error *error);
// The same for the remoting runtime, up to where it would connect. It stays this process's runtime.
bool xr_probe_remoting(const char *runtime_path, Handover handover, Offer *out_offer, Error *error);
// Only the runtime's extensions, for which it is loaded but not started.
bool xr_list_features(Offer *offer, Error *error);

const char *xr_feature_extension(Feature feature);
const char *xr_blend_mode_name(BlendMode mode);
// One that shows the real room, if there is any.
BlendMode xr_best_blend_mode(const Offer *offer);
