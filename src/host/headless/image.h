// A picture in memory, and as a PNG file.
#pragma once

#include "base/error.h"
#include "flamewalk/space.h"

typedef struct Image {
    uint32_t width, height;
    Color *pixels; // Row by row from the top. Premultiplied, when they come from the renderer.
} Image;

void image_free(Image *image);

// Writes opaque RGB, which for premultiplied pixels is the picture over black. "-" is standard output.
bool image_write_png(const Image *image, const char *path, Error *error);
