// Drives a viewer as a headset would, at 60 frames a second and with no GPU.
#pragma once

#include "base/pose.h"
#include "support/sample_profile.h"
#include "support/testing.h"
#include "viewer/state.h"

// Rows: all / main / parse (50%), render (30%), save (10%) / lex (20%) over parse.
#define SMALL_PROFILE "main;parse;lex 200\nmain;parse 300\nmain;render 300\nmain;save 100\nmain 100\n"

typedef struct Rig {
    Profile profile;
    Profile earlier[MAX_VERSIONS - 1]; // In a comparison.
    RoomFile room;
    Viewer *viewer;
    FrameInput input;
    ViewerFrame frame;
    uint32_t event_counts[EVENT_KIND_COUNT];
    Event last_events[EVENT_KIND_COUNT];
    bool never_waits;                      // For the worker.
    void (*before_frame)(struct Rig *rig); // May be NULL.
    void *host;                            // For that to use.
} Rig;

// An additive headset with no surfaces, with the head at (0, 1.6, 0). The first frame has run.
Rig *rig_create(Profile profile);
// The same in the simulator's room, from (0, 1.6, 0.4), with its surfaces known.
Rig *rig_create_in_room(Profile profile);
// The profiles are oldest first. One alone is not compared, but has its cut stacks looked for.
Rig *rig_compare(Profile *profiles, uint32_t count, Scale scale, uint32_t stack_limit);
// Another run, from the scene, which may be NULL or the present viewer's. Its first frame has run.
void rig_restart(Rig *rig, const Scene *scene);
void rig_destroy(Rig *rig);

void rig_step(Rig *rig);
void rig_wait(Rig *rig, double seconds);
// Runs the command and waits out its animation.
void rig_command(Rig *rig, const char *line);
void rig_key(Rig *rig, Key key);
void rig_move_head(Rig *rig, Pose head);

// The world point at a share of the graph's width, in the middle of a visible row.
vec3s rig_point(const Rig *rig, float share, float row);
vec3s rig_button(const Rig *rig, CommandId command);
vec3s rig_numbered_button(const Rig *rig, CommandId command, double number);
// The point at these shares of the width and height of a plate or handle.
vec3s rig_grip(const Rig *rig, GripKind kind, float across, float up);
void rig_aim(Rig *rig, HandSide side, vec3s point);
void rig_look(Rig *rig, vec3s point);
void rig_pinch(Rig *rig, HandSide side, bool pinching);
// Aims, rests, pinches and releases.
void rig_tap(Rig *rig, vec3s point);
// Taps a button, and waits out what it starts.
void rig_press(Rig *rig, CommandId command);
void rig_press_numbered(Rig *rig, CommandId command, double number);
// Pinches at one point and moves to the other, without letting go.
void rig_drag(Rig *rig, vec3s from, vec3s to);
void rig_release(Rig *rig);
void rig_type(Rig *rig, const char *text);
// The row's frames in order, as "name weight" joined by commas. It lasts until the next call.
const char *rig_row(const Rig *rig, uint32_t graph, uint32_t depth);

const char *rig_name(const Rig *rig, NodeRun run);
// "" if there is none.
const char *rig_selected(const Rig *rig);
const char *rig_inspected(const Rig *rig);
View rig_view(const Rig *rig);

// One chain of `depth` frames, named f1, f2 and so on.
Profile tower_profile(int depth);
