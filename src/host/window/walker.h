// The simulated user's head, moved by keys and turned by the mouse.
#pragma once

#include "flamewalk/room.h"

#define WALK_METRES_PER_SECOND 1.4F
#define WALK_CLEARANCE_METRES 0.3F

typedef enum Direction {
    DIRECTION_FORWARD,
    DIRECTION_BACK,
    DIRECTION_LEFT,
    DIRECTION_RIGHT,
    DIRECTION_DOWN,
    DIRECTION_UP,
    DIRECTION_COUNT,
} Direction;

typedef struct Walker {
    vec3s position;
    float yaw, pitch;
    bool held[DIRECTION_COUNT];
    bool tapped[DIRECTION_COUNT]; // Pressed since the last step, and perhaps released again.
    double last_step_time;
} Walker;

Walker walker_at(Pose head);
Pose walker_head(const Walker *walker);

void walker_set_key(Walker *walker, Direction direction, bool down);
void walker_release_keys(Walker *walker);
bool walker_is_moving(const Walker *walker);

// Follows a drag of so many pixels to the right and down.
void walker_look(Walker *walker, float right, float down);
// Moves by the time since the last step. Walls, floors and ceilings stop it; the room may be NULL.
void walker_step(Walker *walker, double now, bool hurry, const Room *room);
