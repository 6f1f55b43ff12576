// Adds to a DrawList in the coordinates of a plane somewhere in the room. Z points out of the plane.
#pragma once

#include "layout/rect.h"
#include "text/font.h"

typedef struct Canvas {
    DrawList *list;
    const Font *font;
    Pose pose;
    float scale;
    vec3s right, up, out; // One unit along each axis, in the world.
} Canvas;

typedef struct TextStyle {
    float size;
    Color color;
    float align; // Of the text's width, the share that lies left of x: 0 is left-aligned and 1 right-aligned.
} TextStyle;

Canvas canvas_at(DrawList *list, const Font *font, Pose pose, float scale);
vec3s canvas_point(const Canvas *canvas, float x, float y, float z);

// Stands on the plane.
void canvas_box(const Canvas *canvas, Rect base, float thickness, Color color, BoxStyle style);
void canvas_fill(const Canvas *canvas, Rect rect, float z, float corner_radius, Color color);
void canvas_outline(const Canvas *canvas, Rect rect, float z, float corner_radius, float stroke, Color color);
// `y` is the middle of the capitals. Returns the width.
float canvas_text(const Canvas *canvas, float x, float y, float z, TextStyle style, const char *text);

// A line in the world, turned to the eye. Its width is in metres.
void draw_line(DrawList *list, vec3s from, vec3s to, vec3s eye, float width, Color color);
