// The headset's state, written across the top of the mirror.
#pragma once

#include "flamewalk/frame_input.h"
#include "host/headset_state.h"
#include "text/font.h"

// Adds it to the list, just in front of the eye, for a window of this width. The font has only the glyphs
// that every font starts with, so they are in the same places in the list's atlas.
void banner_draw(const HeadsetState *state, const Font *font, const Eye *eye, float width_pixels,
                 DrawList *list);
