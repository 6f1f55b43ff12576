// Times how long the graph takes to follow a new range of time.
#pragma once

#include "cli/bench/bench.h"

// The viewer has made a frame from this input, and is left with the range that it had. Nothing is measured
// if the profile has no times.
bool bench_ranges(Viewer *viewer, FrameInput *input, const Profile *profile, BenchResult *result,
                  Error *error);
