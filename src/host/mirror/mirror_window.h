// The mirror's window, and the thread that makes every call to the window system and its GPU. Apart from
// destroying it, nothing here waits for that thread.
#pragma once

#include "host/headset_state.h"
#include "host/host.h"

typedef struct MirrorWindow MirrorWindow;

// The window appears with its first picture or banner. NULL if there is no memory or thread for it.
MirrorWindow *mirror_window_create(const char *title);
void mirror_window_destroy(MirrorWindow *mirror);

// NULL until the window has gone. Then why, with an empty message if the user closed it.
const Error *mirror_window_end(const MirrorWindow *mirror);

// Any state but connected has a banner, and connected has one for a while after such a state.
void mirror_window_set_state(MirrorWindow *mirror, const HeadsetState *state);

bool mirror_window_wants_picture(const MirrorWindow *mirror);
// Copies the picture if the window is ready for one, and returns whether it did.
bool mirror_window_offer(MirrorWindow *mirror, const Eye *eye, const DrawList *list);

bool mirror_window_has_keys(const MirrorWindow *mirror);
// Adds as many to the frame as can go in it.
void mirror_window_take_keys(MirrorWindow *mirror, bool is_typing, FrameInput *input);
