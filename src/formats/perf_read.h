// Linux perf: the text that `perf script` prints, and perf.data by way of that program.
#pragma once

#include "formats/reader.h"

bool perf_script_detect(Text head);
// May replace the builder.
bool perf_script_read(Reading *reading);

bool perf_data_detect(Text head);
bool perf_data_read(Reading *reading);
