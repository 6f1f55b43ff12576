// A GLFW window with the device and the swapchain that draw in it. One thread makes all the calls.
#pragma once

#include "host/window/glfw.h"
#include "host/window/swapchain.h"

// Starts zeroed.
typedef struct GpuWindow {
    Gpu *gpu;
    GLFWwindow *handle;
    VkSurfaceKHR surface;
    Swapchain *swapchain;
} GpuWindow;

// Starts GLFW, or says what to do about having no display.
bool gpu_window_find_display(Error *error);
// Starts GLFW and the device.
bool gpu_window_start(GpuWindow *window, Error *error);
// It is hidden at first, so that it is listening when it appears and never flashes up before an error.
bool gpu_window_open(GpuWindow *window, const char *title, uint32_t width, uint32_t height, Error *error);
// Undoes as much as was done.
void gpu_window_end(GpuWindow *window);

// In pixels.
VkExtent2D gpu_window_size(const GpuWindow *window);
// Not while it is minimised or has no area.
bool gpu_window_can_show(const GpuWindow *window);
