#include "host/xr/graphics.h"

Graphics *xr_graphics_create(const Runtime *runtime, Handover handover, Error *error) {
    (void)handover;
    return xr_vulkan_graphics_create(runtime, error);
}
