#pragma once

#include <math.h>
#include <stdbool.h>

// Y is up.
typedef struct Rect {
    float left, bottom, right, top;
} Rect;

static inline float rect_width(Rect rect) {
    return rect.right - rect.left;
}

static inline float rect_height(Rect rect) {
    return rect.top - rect.bottom;
}

static inline float rect_middle_x(Rect rect) {
    return (rect.left + rect.right) / 2;
}

static inline float rect_middle_y(Rect rect) {
    return (rect.bottom + rect.top) / 2;
}

static inline Rect rect_around(float x, float y, float width, float height) {
    return (Rect){x - width / 2, y - height / 2, x + width / 2, y + height / 2};
}

static inline Rect rect_grow(Rect rect, float margin) {
    return (Rect){rect.left - margin, rect.bottom - margin, rect.right + margin, rect.top + margin};
}

#define RECT_OF_NOTHING ((Rect){INFINITY, INFINITY, -INFINITY, -INFINITY})

static inline Rect rect_including(Rect rect, float x, float y) {
    return (Rect){fminf(rect.left, x), fminf(rect.bottom, y), fmaxf(rect.right, x), fmaxf(rect.top, y)};
}

static inline bool rect_contains(Rect rect, float x, float y) {
    return x >= rect.left && x <= rect.right && y >= rect.bottom && y <= rect.top;
}

static inline float rect_overlap_area(Rect a, Rect b) {
    float width = (a.right < b.right ? a.right : b.right) - (a.left > b.left ? a.left : b.left);
    float height = (a.top < b.top ? a.top : b.top) - (a.bottom > b.bottom ? a.bottom : b.bottom);
    return width > 0 && height > 0 ? width * height : 0;
}
