// Makes a room of the planes that a headset has found, in which one wall may come as many pieces.
#pragma once

#include "flamewalk/room.h"

// Fills the room's surfaces, largest first, and leaves out what does not fit or makes no sense: a wall that
// lies flat, a floor on another storey than the head. The fragments are used up.
void room_merge_fragments(Surface *fragments, uint32_t count, vec3s head, Room *out_room);
