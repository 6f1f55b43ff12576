#include "support/image.h"

#include "support/testing.h"

#ifndef __clang_analyzer__ // stb is not ours to analyse.
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#include <stb_image.h>

Image image_read_png(const char *path) {
    int width = 0;
    int height = 0;
    stbi_uc *bytes = stbi_load(path, &width, &height, NULL, sizeof(Color));
    if (!bytes) {
        fail_msg("%s: %s", path, stbi_failure_reason());
    }
    require(bytes);
    return (Image){(uint32_t)width, (uint32_t)height, (Color *)bytes};
}

Color image_pixel(const Image *image, int x, int y) {
    require(x >= 0 && x < (int)image->width && y >= 0 && y < (int)image->height);
    return image->pixels[(size_t)y * image->width + (size_t)x];
}

Image image_crop(const Image *image, Region region) {
    require(region.right > region.left && region.bottom > region.top);
    Image part = {(uint32_t)(region.right - region.left), (uint32_t)(region.bottom - region.top), NULL};
    part.pixels = calloc((size_t)part.width * part.height, sizeof(Color));
    require(part.pixels);
    Color *next = part.pixels;
    for (int y = region.top; y < region.bottom; y++) {
        for (int x = region.left; x < region.right; x++) {
            *next++ = image_pixel(image, x, y);
        }
    }
    return part;
}

Image image_eye(const Image *image, int eye) {
    int width = (int)image->width / 2;
    return image_crop(image, (Region){eye * width, 0, (eye + 1) * width, (int)image->height});
}

static int larger(int first, int second) {
    return first > second ? first : second;
}

int color_distance(Color first, Color second) {
    return larger(abs(first.r - second.r), larger(abs(first.g - second.g), abs(first.b - second.b)));
}

// Pixels come row by row.
static void patch_add(Patch *patch, int x, int y) {
    if (patch->count++ == 0) {
        patch->bounds = (Region){x, y, x, y};
    }
    patch->bounds.left = x < patch->bounds.left ? x : patch->bounds.left;
    patch->bounds.right = larger(patch->bounds.right, x + 1);
    patch->bounds.bottom = y + 1;
    patch->x += (x + 0.5 - patch->x) / (double)patch->count;
    patch->y += (y + 0.5 - patch->y) / (double)patch->count;
}

Patch image_find_in(const Image *image, Region region, Color color, int tolerance) {
    Patch patch = {0};
    for (int y = region.top; y < region.bottom; y++) {
        for (int x = region.left; x < region.right; x++) {
            if (color_distance(image_pixel(image, x, y), color) <= tolerance) {
                patch_add(&patch, x, y);
            }
        }
    }
    return patch;
}

Patch image_find(const Image *image, Color color, int tolerance) {
    return image_find_in(image, (Region){0, 0, (int)image->width, (int)image->height}, color, tolerance);
}

Patch image_changes(const Image *first, const Image *second, int tolerance) {
    require(first->width == second->width && first->height == second->height);
    Patch patch = {0};
    for (int y = 0; y < (int)first->height; y++) {
        for (int x = 0; x < (int)first->width; x++) {
            if (color_distance(image_pixel(first, x, y), image_pixel(second, x, y)) > tolerance) {
                patch_add(&patch, x, y);
            }
        }
    }
    return patch;
}

double image_mean_difference(const Image *first, const Image *second) {
    require(first->width == second->width && first->height == second->height);
    size_t count = (size_t)first->width * first->height;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += color_distance(first->pixels[i], second->pixels[i]);
    }
    return sum / (double)count;
}
