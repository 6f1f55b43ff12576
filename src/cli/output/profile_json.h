// What the JSON reports of a profile share.
#pragma once

#include "analysis/function_table.h"
#include "cli/load_profile.h"

#include <stdio.h>

// Opens a JSON report with the keys that all of them have. The caller writes the next key.
void print_json_totals(FILE *stream, const LoadedProfile *loaded);
// A function's costs and depths, as the keys of an object.
void print_json_costs(FILE *stream, const Profile *profile, const FunctionRow *row);
