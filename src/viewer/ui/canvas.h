// Adds to a DrawList in the coordinates of a plane, or a bent ribbon, somewhere in the room. Z points out of
// it.
#pragma once

#include "layout/placement.h"
#include "text/font.h"

typedef struct CanvasFacet {
    Pose pose;
    float left, right;
    vec3s across, up, out; // One unit along each axis, in the world.
} CanvasFacet;

// Whatever crosses a bend is drawn in pieces that meet there.
typedef struct Canvas {
    DrawList *list;
    const Font *font;
    float scale;
    uint32_t facet_count;
    CanvasFacet facets[MAX_FACETS];
} Canvas;

typedef struct TextStyle {
    float size;
    Color color;
    float align; // Of the text's width, the share that lies left of x: 0 is left-aligned and 1 right-aligned.
} TextStyle;

Canvas canvas_at(DrawList *list, const Font *font, Pose pose, float scale);
Canvas canvas_on(DrawList *list, const Font *font, const Ribbon *ribbon);
const CanvasFacet *canvas_facet_at(const Canvas *canvas, float x);
vec3s facet_point(const CanvasFacet *facet, float x, float y, float z);

// Stands on the plane.
void canvas_box(const Canvas *canvas, Rect base, float thickness, Color color, BoxStyle style);
void canvas_fill(const Canvas *canvas, Rect rect, float z, float corner_radius, Color color);
void canvas_outline(const Canvas *canvas, Rect rect, float z, float corner_radius, float stroke, Color color);
// Of a disc, clockwise from the top, in radians. It lies flat on the facet that has its centre.
void canvas_sector(const Canvas *canvas, vec3s center, float radius, float start, float angle, Color color);
// `y` is the middle of the capitals. Returns the width.
float canvas_text(const Canvas *canvas, float x, float y, float z, TextStyle style, const char *text);
// The same, cut in the middle if it is wider than `max_width`.
float canvas_fitted_text(const Canvas *canvas, float x, float y, float z, TextStyle style, float max_width,
                         const char *text);

// A line in the world, turned to the eye. Its width is in metres.
void draw_line(DrawList *list, vec3s from, vec3s to, vec3s eye, float width, Color color);
