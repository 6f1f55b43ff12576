// The world: the runtime's LOCAL space, which follows recentring, lowered so that y = 0 is the floor.
#pragma once

#include "host/xr/call.h"

typedef struct World {
    XrSpace local;
    XrSpace stage;       // Null if the runtime knows no floor.
    float origin_height; // Of LOCAL's origin above the floor.
    // Changes that the runtime has announced, and when they take effect. Zero is none.
    XrTime recentre_time, floor_time;
} World;

typedef struct Location {
    bool valid;   // The pose may be used, though it may be a guess.
    bool tracked; // Its orientation is being measured.
    Pose pose;
} Location;

// The spaces end with the session.
bool xr_world_open(World *out_world, XrSession session, Error *error);

void xr_world_expect_change(World *world, const XrEventDataReferenceSpaceChangePending *event);
// Applies the changes that are due by this time.
bool xr_world_update(World *world, XrTime time, bool *out_recentred, Error *error);

bool xr_world_locate(const World *world, XrSpace space, XrTime time, Location *out_location, Error *error);
Pose xr_world_pose(const World *world, XrPosef in_local_space);
