// Times and ranges as seconds in text, with no rounding either way.
#pragma once

#include "analysis/window.h"
#include "base/error.h"
#include "base/text.h"
#include "profile/format.h"

// "FROM:TO", of which either may be left out. What is wrong with it is an ERROR_USAGE, and an empty range is
// wrong.
bool time_range_parse(Text text, TimeRange *out_range, Error *error);

// "0", "12" or "1.25"
Formatted format_seconds(int64_t time_ns);
// "1.5 to 3 s", or "from 2 s on" if it has no end.
Formatted format_time_range(TimeRange range);
