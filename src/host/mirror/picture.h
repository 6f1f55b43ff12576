// A copy of one eye and its draw list, which another thread can draw while the viewer goes on.
#pragma once

#include "flamewalk/draw_list.h"
#include "flamewalk/frame_input.h"

typedef struct Picture {
    Eye eye;
    DrawList list;
    uint8_t *atlas_pixels;
} Picture;

// It starts empty. Both return false when memory runs out. Only the first copy of an atlas allocates.
bool picture_allocate(Picture *picture);
bool picture_copy(Picture *picture, const Eye *eye, const DrawList *list);
void picture_free(Picture *picture);

// The eye's view, widened to this shape. Cropping would hide panels at its edge, such as the one being typed
// in.
Eye picture_eye(const Picture *picture, float width, float height);
