// Reads several files as the threads of one run.
#pragma once

#include "formats/load.h"

// For profile_load. The source's `thread` is left to the caller.
bool merge_load(const ProfileSource *source, Profile *out_profile, Warnings *warnings, Error *error);
