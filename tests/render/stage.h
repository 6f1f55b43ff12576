// A renderer with images to draw into, and things to draw. The eyes stand at the origin and look along -Z.
// At 1 m, a centimetre is a pixel, and straight ahead is (STAGE_CENTER, STAGE_CENTER).
#pragma once

#include "base/pose.h"
#include "render/readback.h"
#include "render/renderer.h"
#include "support/image.h"

enum {
    STAGE_SIZE = 100,
    STAGE_CENTER = STAGE_SIZE / 2,
    ATLAS_SIZE = 128,
};

typedef struct Stage {
    Gpu *gpu;
    Renderer *renderer;
    GpuImage color, depth;
    Eye eyes[MAX_EYES];
    Image picture; // The last one drawn.
    uint8_t atlas[ATLAS_SIZE][ATLAS_SIZE];
} Stage;

Stage *stage_create(uint32_t eye_count, VkFormat depth_format, bool favour_speed);
void stage_destroy(Stage *stage);

GpuImage stage_color_image(const Stage *stage, uint32_t size, uint32_t layer_count);
void stage_submit(Stage *stage, const GpuImage *color, const DrawList *list);
const Image *stage_read(Stage *stage, const GpuImage *color);
const Image *stage_draw(Stage *stage, const DrawList *list);

// The atlas has one glyph, whose top left quarter is inked, and solid neighbours all round it.
AtlasImage stage_atlas(const Stage *stage, uint32_t revision);
DrawGlyph glyph_at(vec3s center, float half_size, Color color);
DrawShape square_at(vec3s center, float half_size, Color color);
// A thin box whose front is centred there.
DrawBox tile_at(vec3s front, float half_size, Color color, BoxStyle style);

// From 0 to 1.
double linear_light(uint8_t srgb);
