// Where the two detail cards stand: one for what is inspected, and one with buttons for the selection.
#pragma once

#include "viewer/ui/card_text.h"
#include "viewer/ui/floating.h"
#include "viewer/viewer.h"

typedef struct Card {
    bool shown;
    bool placed;
    bool check_place; // The graph or the selection has moved since it was placed.
    FloatingPanel panel;
    uint32_t graph;
    NodeRun run;
    uint32_t version;
    float pointed_x; // Tells the panes apart.
    CardText text;
    float height;
    float viewing_distance; // When it was placed.
    float anchor_x;         // Where it was placed beside the frame, in graph space.
} Card;

void cards_update(Viewer *viewer);
bool card_is_hit(const Card *card, Ray ray);

static inline Rect card_rect(const Card *card) {
    return (Rect){0, -card->height, CARD_WIDTH, 0};
}
