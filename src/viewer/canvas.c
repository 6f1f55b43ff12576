#include "viewer/canvas.h"

#include "base/pose.h"
#include "base/utf8.h"

Canvas canvas_at(DrawList *list, const Font *font, Pose pose, float scale) {
    return (Canvas){
        .list = list,
        .font = font,
        .pose = pose,
        .scale = scale,
        .right = pose_direction_to_world(pose, vec3_of(scale, 0, 0)),
        .up = pose_direction_to_world(pose, vec3_of(0, scale, 0)),
        .out = pose_direction_to_world(pose, vec3_of(0, 0, scale)),
    };
}

vec3s canvas_point(const Canvas *canvas, float x, float y, float z) {
    vec3s point = glms_vec3_muladds(canvas->right, x, canvas->pose.position);
    return glms_vec3_muladds(canvas->out, z, glms_vec3_muladds(canvas->up, y, point));
}

void canvas_box(const Canvas *canvas, Rect base, float thickness, Color color, BoxStyle style) {
    DrawList *list = canvas->list;
    if (list->box_count < DRAW_MAX_BOXES) {
        list->boxes[list->box_count++] = (DrawBox){
            .orientation = canvas->pose.orientation,
            .center = canvas_point(canvas, rect_middle_x(base), rect_middle_y(base), thickness / 2),
            .color = color,
            .half_size =
                glms_vec3_scale(vec3_of(rect_width(base), rect_height(base), thickness), canvas->scale / 2),
            .style = style,
        };
    }
}

static void add_shape(DrawList *list, DrawShape shape) {
    if (list->shape_count < DRAW_MAX_SHAPES) {
        list->shapes[list->shape_count++] = shape;
    }
}

void canvas_fill(const Canvas *canvas, Rect rect, float z, float corner_radius, Color color) {
    canvas_outline(canvas, rect, z, corner_radius, 0, color);
}

void canvas_outline(const Canvas *canvas, Rect rect, float z, float corner_radius, float stroke,
                    Color color) {
    DrawShape shape = {
        .center = canvas_point(canvas, rect_middle_x(rect), rect_middle_y(rect), z),
        .color = color,
        .half_right = glms_vec3_scale(canvas->right, rect_width(rect) / 2),
        .corner_radius = corner_radius * canvas->scale,
        .half_up = glms_vec3_scale(canvas->up, rect_height(rect) / 2),
        .stroke = stroke * canvas->scale,
    };
    add_shape(canvas->list, shape);
}

float canvas_text(const Canvas *canvas, float x, float y, float z, TextStyle style, const char *text) {
    DrawList *list = canvas->list;
    if (style.align != 0) {
        x -= style.align * style.size * font_measure(canvas->font, text);
    }
    vec3s origin = canvas_point(canvas, x, y - style.size * font_cap_height(canvas->font) / 2, z);
    vec3s half_em_right = glms_vec3_scale(canvas->right, style.size / 2);
    vec3s half_em_up = glms_vec3_scale(canvas->up, style.size / 2);
    float pen = 0;
    while (*text) {
        const Glyph *glyph = font_glyph(canvas->font, utf8_next(&text));
        if (glyph->right > glyph->left && list->glyph_count < DRAW_MAX_GLYPHS) {
            vec3s center = glms_vec3_muladds(half_em_right, 2 * pen + glyph->left + glyph->right, origin);
            list->glyphs[list->glyph_count++] = (DrawGlyph){
                .center = glms_vec3_muladds(half_em_up, glyph->bottom + glyph->top, center),
                .color = style.color,
                .half_right = glms_vec3_scale(half_em_right, glyph->right - glyph->left),
                .half_up = glms_vec3_scale(half_em_up, glyph->top - glyph->bottom),
                .left = glyph->atlas_left,
                .top = glyph->atlas_top,
                .right = glyph->atlas_right,
                .bottom = glyph->atlas_bottom,
            };
        }
        pen += glyph->advance;
    }
    return pen * style.size;
}

void draw_line(DrawList *list, vec3s from, vec3s to, vec3s eye, float width, Color color) {
    vec3s half_length = glms_vec3_scale(glms_vec3_sub(to, from), 0.5F);
    vec3s center = glms_vec3_add(from, half_length);
    vec3s across = glms_vec3_cross(half_length, glms_vec3_sub(center, eye));
    if (glms_vec3_norm2(across) > 1e-12F) {
        add_shape(list, (DrawShape){.center = center,
                                    .color = color,
                                    .half_right = half_length,
                                    .corner_radius = width / 2,
                                    .half_up = glms_vec3_scale_as(across, width / 2)});
    }
}
