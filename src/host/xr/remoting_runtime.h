// Finding Microsoft's Holographic Remoting runtime, and getting the OpenXR loader to take it.
#pragma once

#include "base/error.h"

// What decides the advice when the loader has not taken it.
typedef struct RemotingCircumstances {
    bool is_windows, is_elevated;
    const char *manifest;   // The RemotingXR.json that was found, or NULL.
    bool has_other_runtime; // The loader took one that lacks the extension.
} RemotingCircumstances;

// Before any other OpenXR call. `path` is RemotingXR.json or its folder; NULL looks in `remoting` beside the
// program, and then beside it. Succeeds if the runtime that the loader then takes has the extension, however
// it came by it. No instance is made, so another runtime is not started.
bool xr_remoting_select_runtime(const char *path, Error *error);

void xr_remoting_explain_absence(const RemotingCircumstances *circumstances, Error *out_error);
