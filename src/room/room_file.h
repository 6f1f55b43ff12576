// Rooms as JSON. docs/rooms.md describes the format.
#pragma once

#include "base/error.h"
#include "flamewalk/room.h"

typedef struct RoomFile {
    Room room;
    Pose start; // Of the head.
} RoomFile;

// A NULL path gives the built-in room.
bool room_file_load(const char *path, RoomFile *out_file, Error *error);
