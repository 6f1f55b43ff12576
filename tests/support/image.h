// Questions about pictures. Link test_image for them. Colours are compared without their alpha.
#pragma once

#include "host/headless/image.h"

// Right and bottom are one past the last pixel.
typedef struct Region {
    int left, top, right, bottom;
} Region;

// The pixels that matched. With none, all is zero.
typedef struct Patch {
    size_t count;
    Region bounds;
    double x, y; // Their centre; the first pixel's is at (0.5, 0.5).
} Patch;

// These fail the test on a bad file or a place outside the image. Free images with image_free.
Image image_read_png(const char *path);
Image image_crop(const Image *image, Region region);
// One half of a stereo pair: 0 is the left.
Image image_eye(const Image *image, int eye);
Color image_pixel(const Image *image, int x, int y);

// The largest difference in any channel.
int color_distance(Color first, Color second);
Patch image_find(const Image *image, Color color, int tolerance);
Patch image_find_in(const Image *image, Region region, Color color, int tolerance);

// For two images of one size: the pixels that differ by more than the tolerance, and the mean
// color_distance.
Patch image_changes(const Image *first, const Image *second, int tolerance);
double image_mean_difference(const Image *first, const Image *second);

#define assert_color_near(actual, expected, tolerance)                                                       \
    do {                                                                                                     \
        Color seen = (actual);                                                                               \
        Color wanted = (expected);                                                                           \
        if (color_distance(seen, wanted) > (tolerance)) {                                                    \
            fail_msg("%s is (%d, %d, %d), not (%d, %d, %d)", #actual, seen.r, seen.g, seen.b, wanted.r,      \
                     wanted.g, wanted.b);                                                                    \
        }                                                                                                    \
    } while (0)
