// Finds the frames that are the cost of measuring.
#pragma once

#include "base/error.h"
#include "flamewalk/profile.h"

// Gives FRAME_OVERHEAD to the functions that reprogram the counters, if most of their samples lie under
// perf's own code. Timers and interrupts write the same registers, and a function is never split in two.
bool overhead_tag(Profile *profile, Error *error);
