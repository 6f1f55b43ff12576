#include "stage.h"

#include "support/testing.h"

enum {
    GLYPH_START = 32,
    GLYPH_SIZE = 64,
};

GpuImage stage_color_image(const Stage *stage, uint32_t size, uint32_t layer_count) {
    GpuImageOptions options = {size, size, layer_count, .format = VK_FORMAT_R8G8B8A8_SRGB,
                               .usage =
                                   VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    GpuImage image;
    Error error;
    require(gpu_image_create(stage->gpu, &options, &image, &error));
    return image;
}

static void fill_atlas(Stage *stage, size_t start, size_t size, uint8_t coverage) {
    for (size_t y = start; y < start + size; y++) {
        memset(&stage->atlas[y][start], coverage, size);
    }
}

Stage *stage_create(uint32_t eye_count, VkFormat depth_format, bool favour_speed) {
    Stage *stage = calloc(1, sizeof *stage);
    require(stage);
    Error error;
    stage->gpu = gpu_create(&(GpuOptions){0}, &error);
    require(stage->gpu);
    RendererOptions options = {eye_count, VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               depth_format, .favour_speed = favour_speed};
    stage->renderer = renderer_create(stage->gpu, &options, &error);
    require(stage->renderer);
    stage->color = stage_color_image(stage, STAGE_SIZE, eye_count);
    if (depth_format) {
        GpuImageOptions depth = {STAGE_SIZE, STAGE_SIZE, eye_count, .format = depth_format,
                                 .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                          VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
        require(gpu_image_create(stage->gpu, &depth, &stage->depth, &error));
    }
    for (int i = 0; i < MAX_EYES; i++) {
        stage->eyes[i] = (Eye){pose_from_angles(vec3_of(0, 0, 0), 0, 0), {-0.5F, 0.5F, -0.5F, 0.5F}};
    }
    fill_atlas(stage, 0, ATLAS_SIZE, 255);
    fill_atlas(stage, GLYPH_START - GLYPH_ATLAS_PADDING, GLYPH_SIZE + 2 * GLYPH_ATLAS_PADDING, 0);
    fill_atlas(stage, GLYPH_START, GLYPH_SIZE / 2, 255);
    return stage;
}

void stage_destroy(Stage *stage) {
    renderer_destroy(stage->renderer);
    gpu_image_destroy(stage->gpu, &stage->color);
    gpu_image_destroy(stage->gpu, &stage->depth);
    gpu_destroy(stage->gpu);
    image_free(&stage->picture);
    free(stage);
}

void stage_submit(Stage *stage, const GpuImage *color, const DrawList *list) {
    RenderTarget target = {color->width, color->height, .color = color->view, .depth = stage->depth.view};
    Error error;
    require(renderer_draw(stage->renderer, &target, stage->eyes, list, &error));
}

const Image *stage_read(Stage *stage, const GpuImage *color) {
    Image *picture = &stage->picture;
    image_free(picture);
    *picture = (Image){color->width * color->layer_count, color->height, NULL};
    picture->pixels = calloc((size_t)picture->width * picture->height, sizeof(Color));
    require(picture->pixels);
    Error error;
    require(read_back_image(stage->gpu, color, VK_IMAGE_ASPECT_COLOR_BIT, sizeof(Color), picture->pixels,
                            &error));
    return picture;
}

const Image *stage_draw(Stage *stage, const DrawList *list) {
    stage_submit(stage, &stage->color, list);
    return stage_read(stage, &stage->color);
}

AtlasImage stage_atlas(const Stage *stage, uint32_t revision) {
    return (AtlasImage){(const uint8_t *)stage->atlas, ATLAS_SIZE, ATLAS_SIZE, revision};
}

DrawGlyph glyph_at(vec3s center, float half_size, Color color) {
    const float start = (float)GLYPH_START / ATLAS_SIZE;
    const float end = (float)(GLYPH_START + GLYPH_SIZE) / ATLAS_SIZE;
    return (DrawGlyph){center, color, vec3_of(half_size, 0, 0), vec3_of(0, half_size, 0), start, start,
                       end,    end};
}

DrawShape square_at(vec3s center, float half_size, Color color) {
    return (DrawShape){center, color, vec3_of(half_size, 0, 0), 0, vec3_of(0, half_size, 0), 0, 0};
}

DrawBox tile_at(vec3s front, float half_size, Color color, BoxStyle style) {
    const float half_depth = 0.001F;
    front.z -= half_depth;
    return (DrawBox){glms_quat_identity(), front, color, vec3_of(half_size, half_size, half_depth), style};
}

double linear_light(uint8_t srgb) {
    double value = srgb / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}
