// The built-in font and its glyph atlas. Sizes are in ems.
#pragma once

#include "base/error.h"
#include "flamewalk/draw_list.h"

typedef struct Font Font;

typedef struct Glyph {
    float advance;
    float left, bottom, right, top; // The quad, from the pen on the baseline. Empty for a space.
    float atlas_left, atlas_top, atlas_right, atlas_bottom;
} Glyph;

// It starts with ASCII.
Font *font_create(Error *error);
void font_destroy(Font *font);

// Rasterises the characters that the atlas lacks. Too slow for the frame loop.
void font_prepare(Font *font, const char *text);

// A character that is not prepared, not in the font or past the atlas's capacity is drawn as a box.
const Glyph *font_glyph(const Font *font, uint32_t code_point);
float font_measure(const Font *font, const char *text);
float font_cap_height(const Font *font);
AtlasImage font_atlas(const Font *font);
