// The part of rig_file.c that differs between systems.
#pragma once

#include "stand_in/rig.h"

// Memory that the stand-in can map too, by the name that this puts in RIG_FILE_VARIABLE.
Rig *rig_map_new(void);
// Makes the OpenXR loader of this process, and of those that it starts, choose the runtime.
void rig_activate(const char *manifest);
