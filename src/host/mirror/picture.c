#include "host/mirror/picture.h"

#include "base/pose.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool picture_allocate(Picture *picture) {
    DrawList *list = &picture->list;
    *picture = (Picture){.eye = {{.orientation = glms_quat_identity()}, {-1, 1, -1, 1}},
                         .list = {.room_boxes = calloc(DRAW_MAX_ROOM_BOXES, sizeof(DrawBox)),
                                  .boxes = calloc(DRAW_MAX_BOXES, sizeof(DrawBox)),
                                  .shapes = calloc(DRAW_MAX_SHAPES, sizeof(DrawShape)),
                                  .glyphs = calloc(DRAW_MAX_GLYPHS, sizeof(DrawGlyph))}};
    return list->room_boxes && list->boxes && list->shapes && list->glyphs;
}

void picture_free(Picture *picture) {
    free(picture->list.room_boxes);
    free(picture->list.boxes);
    free(picture->list.shapes);
    free(picture->list.glyphs);
    free(picture->atlas_pixels);
}

static bool copy_atlas(Picture *picture, const AtlasImage *atlas) {
    AtlasImage *copy = &picture->list.atlas;
    bool fits = copy->width == atlas->width && copy->height == atlas->height;
    if (!atlas->pixels || (fits && copy->revision == atlas->revision)) {
        return true;
    }
    size_t size = (size_t)atlas->width * atlas->height;
    if (!fits) {
        uint8_t *pixels = realloc(picture->atlas_pixels, size);
        if (!pixels) {
            return false;
        }
        picture->atlas_pixels = pixels;
    }
    memcpy(picture->atlas_pixels, atlas->pixels, size);
    *copy = *atlas;
    copy->pixels = picture->atlas_pixels;
    return true;
}

static uint32_t copy_items(void *to, const void *from, uint32_t count, size_t item_size) {
    if (count > 0) {
        memcpy(to, from, count * item_size);
    }
    return count;
}

bool picture_copy(Picture *picture, const Eye *eye, const DrawList *list) {
    if (!copy_atlas(picture, &list->atlas)) {
        return false;
    }
    DrawList *copy = &picture->list;
    copy->room_box_count =
        copy_items(copy->room_boxes, list->room_boxes, list->room_box_count, sizeof(DrawBox));
    copy->box_count = copy_items(copy->boxes, list->boxes, list->box_count, sizeof(DrawBox));
    copy->shape_count = copy_items(copy->shapes, list->shapes, list->shape_count, sizeof(DrawShape));
    copy->glyph_count = copy_items(copy->glyphs, list->glyphs, list->glyph_count, sizeof(DrawGlyph));
    copy->lamp_position = list->lamp_position;
    copy->add_to_room = list->add_to_room;
    picture->eye = *eye;
    return true;
}

Eye picture_eye(const Picture *picture, float width, float height) {
    FieldOfView fov = picture->eye.fov;
    float half_scale = fmaxf((fov.right - fov.left) / width, (fov.up - fov.down) / height) / 2;
    float x = (fov.left + fov.right) / 2;
    float y = (fov.down + fov.up) / 2;
    return (Eye){picture->eye.pose,
                 {.left = x - half_scale * width,
                  .right = x + half_scale * width,
                  .down = y - half_scale * height,
                  .up = y + half_scale * height}};
}
