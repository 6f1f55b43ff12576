// A host with no display. Its frames cost nothing: it draws only when asked for a picture.
#pragma once

#include "host/headless/image.h"
#include "host/host.h"

typedef struct HeadlessOptions {
    uint32_t width, height; // Of one eye.
    bool stereo;
    FieldOfView fov;
    const Room *room; // May be NULL; must outlive the host.
    Pose head;
    BlendMode blend;
} HeadlessOptions;

// Its clock starts at zero and gains 1/60 s a frame. It reports no hands and no gaze, and never closes.
Host *headless_host_create(const HeadlessOptions *options, Error *error);

// Draws the list from the eyes in `input`; a stereo pair is side by side, left eye left. The caller frees
// the image.
bool headless_host_capture(Host *host, const FrameInput *input, const DrawList *list, Image *out_image,
                           Error *error);
