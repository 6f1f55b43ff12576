#include "render/atlas_texture.h"

#include <string.h>

enum {
    LEVEL_COUNT = 4,
    COARSEST_TEXEL = 1 << (LEVEL_COUNT - 1),
};
_Static_assert(2 * COARSEST_TEXEL <= GLYPH_ATLAS_PADDING, "filtering would mix neighbouring glyphs");

static const ImageUse DISCARDED = {VK_IMAGE_LAYOUT_UNDEFINED, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0};
static const ImageUse WRITTEN = {VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                 VK_ACCESS_TRANSFER_WRITE_BIT};
static const ImageUse READ = {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                              VK_ACCESS_TRANSFER_READ_BIT};
static const ImageUse SAMPLED = {VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                 VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};

static VkImageSubresourceRange levels(uint32_t first, uint32_t count) {
    return (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, first, count, 0, 1};
}

static VkOffset3D level_end(const GpuImage *image, uint32_t level) {
    return (VkOffset3D){(int32_t)(image->width >> level), (int32_t)(image->height >> level), 1};
}

static void record_upload(const Gpu *gpu, VkCommandBuffer commands, VkBuffer staging, const GpuImage *image) {
    record_image_barrier(gpu, commands, image->image, levels(0, LEVEL_COUNT), DISCARDED, WRITTEN);
    VkBufferImageCopy copy = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {image->width, image->height, 1},
    };
    gpu->vk.vkCmdCopyBufferToImage(commands, staging, image->image, WRITTEN.layout, 1, &copy);
    record_image_barrier(gpu, commands, image->image, levels(0, 1), WRITTEN, READ);

    for (uint32_t level = 1; level < LEVEL_COUNT; level++) {
        VkImageBlit halve = {
            .srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
            .srcOffsets[1] = level_end(image, level - 1),
            .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
            .dstOffsets[1] = level_end(image, level),
        };
        gpu->vk.vkCmdBlitImage(commands, image->image, READ.layout, image->image, WRITTEN.layout, 1, &halve,
                               VK_FILTER_LINEAR);
        record_image_barrier(gpu, commands, image->image, levels(level, 1), WRITTEN, READ);
    }
    record_image_barrier(gpu, commands, image->image, levels(0, LEVEL_COUNT), READ, SAMPLED);
}

static bool ensure_image(const Gpu *gpu, GpuImage *image, const AtlasImage *atlas, Error *error) {
    if (!atlas->pixels || atlas->width < COARSEST_TEXEL || atlas->height < COARSEST_TEXEL) {
        return FAIL(error, ERROR_BAD_INPUT, "the draw list has glyphs but no atlas");
    }
    if (image->image) {
        return (image->width == atlas->width && image->height == atlas->height) ||
               FAIL(error, ERROR_BAD_INPUT, "the glyph atlas changed its size");
    }
    GpuImageOptions options = {
        .width = atlas->width,
        .height = atlas->height,
        .level_count = LEVEL_COUNT,
        .format = VK_FORMAT_R8_UNORM,
        .usage =
            VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    return gpu_image_create(gpu, &options, image, error);
}

bool atlas_texture_update(const Gpu *gpu, AtlasTexture *texture, const AtlasImage *atlas, GpuBuffer *staging,
                          VkCommandBuffer commands, Error *error) {
    if (!ensure_image(gpu, &texture->image, atlas, error)) {
        return false;
    }
    if (texture->is_filled && texture->revision == atlas->revision) {
        return true;
    }
    size_t size = (size_t)atlas->width * atlas->height;
    if (!staging->bytes && !gpu_buffer_create(gpu, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, staging, error)) {
        return false;
    }
    memcpy(staging->bytes, atlas->pixels, size);
    record_upload(gpu, commands, staging->buffer, &texture->image);
    texture->is_filled = true;
    texture->revision = atlas->revision;
    return true;
}
