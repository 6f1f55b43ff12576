// Which part of a row of a graph is in view.
#pragma once

#include "flamewalk/frame_input.h"
#include "viewer/ui/canvas.h"

// Of x. Empty if left is past right.
typedef struct Interval {
    float left, right;
} Interval;

typedef struct RowSight {
    Interval shared; // Between the sides of every eye's view: where a label can be read.
    Interval any; // What any eye may see, with room for the runtime to reproject. The rest need not be drawn.
} RowSight;

// For a row at `y` and `z` whose boxes reach no further than `reach` from that line.
RowSight row_sight(const FrameInput *input, const Canvas *canvas, float y, float z, float reach);
