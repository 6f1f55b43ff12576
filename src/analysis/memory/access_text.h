// Addresses, and boxes of accesses, as text.
#pragma once

#include "analysis/memory/memory_regions.h"
#include "analysis/window.h"
#include "profile/format.h"

// "0x10c040"
Formatted format_address(uint64_t address);
// "0x10c040 to 0x10c07f", or with an end of 0, "0x10c040 and up".
Formatted format_address_span(MemorySpan span);
// "accesses 1,000 to 1,999, 0x10c040 to 0x10c07f", or the half that limits anything.
void describe_access_box(AccessBox box, char *text, size_t size);
// "FIRST:END", "0xLOW:0xHIGH" or both, without their ends, which may be left out. "" is everything.
bool access_box_parse(const char *text, AccessBox *out_box, Error *error);
