#include "viewer/card_text.h"

#include "viewer/labels.h"
#include "viewer/theme.h"

#include <stdio.h>
#include <string.h>

static const float TEXT_WIDTH = CARD_WIDTH - 2 * CARD_PADDING;

static CardFigures figures_of(uint64_t weight, uint64_t samples, const CallTree *tree, uint64_t whole) {
    return (CardFigures){format_amount(tree->profile, weight, tree->unit), format_share(weight, whole),
                         format_samples(tree->profile, samples)};
}

static void write_name(CardText *text, const Font *font, const char *name) {
    // The close button takes the top right corner.
    float width = (TEXT_WIDTH - CARD_NAME_INDENT - BUTTON_HEIGHT) / CARD_NAME_SIZE;
    text->name_lines = fit_lines(font, name, width, CARD_NAME_LINES, text->name);
}

static void write_place(CardText *text, const Font *font, const char *place) {
    text->place_lines =
        *place ? fit_lines(font, place, TEXT_WIDTH / SMALL_TEXT_SIZE, CARD_PLACE_LINES, text->place) : 0;
}

static void write_frame(CardText *text, const Font *font, const ProfileFrame *frame) {
    static const char file_scheme[] = "file://";
    const char *path = frame->file[0] ? frame->file : frame->module;
    if (strncmp(path, file_scheme, sizeof file_scheme - 1) == 0) {
        path += sizeof file_scheme - 1;
    }
    Line bounded;
    char place[LINE_SIZE + 16];
    fit_line(font, path, strlen(path), INFINITY, &bounded);
    snprintf(place, sizeof place, frame->file[0] && frame->line ? "%s:%u" : "%s", bounded.text, frame->line);
    write_name(text, font, frame_display_name(frame));
    write_place(text, font, place);
}

static void write_block(CardText *text, const Font *font, const ProfileFrame *first, uint32_t count) {
    Line name;
    char line[LINE_SIZE + 64];
    write_name(text, font, format_counted(count, "thin frame").text);
    fit_line(font, first->name, strlen(first->name), TEXT_WIDTH / SMALL_TEXT_SIZE, &name);
    snprintf(line, sizeof line, "%s%s. Zoom to unfold.", name.text, count > 1 ? " and others" : "");
    write_place(text, font, line);
}

void card_text_write(CardText *text, const Font *font, const Shape *shape, NodeRun run) {
    const CallTree *tree = &shape->tree;
    uint64_t whole = shape->whole;
    const CallNode *first = &tree->nodes[run.node];
    if (run.folded) {
        write_block(text, font, &tree->profile->frames[first->frame], run.folded);
    } else {
        write_frame(text, font, &tree->profile->frames[first->frame]);
    }
    CallNode sum = {0};
    for (const CallNode *node = first; node <= &tree->nodes[node_run_last(run)]; node++) {
        sum.total += node->total;
        sum.self += node->self;
        sum.total_samples += node->total_samples;
        sum.self_samples += node->self_samples;
    }
    // Where callers stand on their callee, a frame has no time of its own, and its function's is given
    // instead.
    uint32_t place = run.folded ? UINT32_MAX : shape->place_by_self[first->frame];
    if (shape->is_reversed) {
        sum.self = place != UINT32_MAX ? shape->table.rows[place].self : 0;
        sum.self_samples = place != UINT32_MAX ? shape->table.rows[place].self_samples : 0;
    }
    text->total_title = shape->is_reversed ? "This path" : "Total";
    text->self_title = !shape->is_reversed ? "Self" : place != UINT32_MAX ? "Self, all calls" : NULL;
    text->total = figures_of(sum.total, sum.total_samples, tree, whole);
    text->self = figures_of(sum.self, sum.self_samples, tree, whole);
    text->headings = (CardFigures){.share = {"share"}, .samples = {"samples"}};
    snprintf(text->headings.weight.text, sizeof text->headings.weight.text, "%.14s",
             quantity_name(tree->profile, tree->unit));
    text->has_weight = tree->unit != UNIT_SAMPLES;
    snprintf(text->depth.text, sizeof text->depth.text, "Depth %u", first->depth);
    text->height = 2 * CARD_PADDING + (float)text->name_lines * CARD_NAME_PITCH + CARD_RULE_HEIGHT +
                   (float)(text->place_lines + 3) * CARD_LINE_PITCH - 0.012F;
}
