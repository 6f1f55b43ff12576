// The profiles that are built in. Each is a real recording of a program in assets/demo.
#pragma once

#include "formats/load.h"

// A NULL name is the first demo.
bool demo_find(const char *name, ProfileSource *out_source, Error *error);
// NULL if the source is not a demo.
const char *demo_name(const ProfileSource *source);
