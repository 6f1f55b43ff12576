// Passes a GLFW window's events to the simulator.
#pragma once

#include "host/window/simulator.h"
#include "render/vulkan_api.h"

// After Vulkan's header, so that it declares its Vulkan functions.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

typedef struct WindowEvents {
    Simulator *simulator;
    bool needs_redraw; // The window was exposed or resized. Its owner clears this.
    bool waiting;
    double last_looked_at;
} WindowEvents;

// `events` must stay in place while the window exists.
void window_events_attach(WindowEvents *events, GLFWwindow *window, Simulator *simulator);
void window_events_poll(WindowEvents *events);
// Returns at the first event, or after so long.
void window_events_wait(WindowEvents *events, double seconds);
