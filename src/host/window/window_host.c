#include "host/window/window_host.h"

#include "base/clock.h"
#include "host/window/swapchain.h"
#include "host/window/window_events.h"

#include <stdlib.h>

#define IDLE_SECONDS 0.25

typedef struct WindowHost {
    Host host;
    bool glfw_started;
    GLFWwindow *window;
    WindowEvents events;
    Simulator *simulator;
    Gpu *gpu;
    VkSurfaceKHR surface;
    Swapchain *swapchain;
} WindowHost;

static const char *last_glfw_error(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason was given";
}

static bool start_glfw(Error *error) {
    return glfwInit() ||
           FAIL(error, ERROR_UNAVAILABLE,
                "there is no display to open a window on (%s); run this on a desktop, connect with 'ssh -X', "
                "or write a picture with 'flamewalk snapshot FILE -o OUT.png'",
                last_glfw_error());
}

bool window_host_probe(Error *error) {
    if (!start_glfw(error)) {
        return false;
    }
    glfwTerminate();
    return true;
}

static bool can_present(void *context, VkInstance instance, VkPhysicalDevice device, uint32_t queue_family) {
    (void)context;
    return glfwGetPhysicalDevicePresentationSupport(instance, device, queue_family);
}

static bool start_gpu(WindowHost *self, Error *error) {
    GpuOptions options = {.presents = true, .hooks = {.can_present = can_present}};
    options.instance_extensions = glfwGetRequiredInstanceExtensions(&options.instance_extension_count);
    if (!options.instance_extensions) {
        return FAIL(error, ERROR_UNAVAILABLE,
                    "no Vulkan driver can draw in a window; " VULKAN_INSTALL_ADVICE);
    }
    self->gpu = gpu_create(&options, error);
    return self->gpu != NULL;
}

// Hidden at first, so that it is listening when it appears and never flashes up before an error.
static bool create_window(WindowHost *self, const WindowOptions *options, Error *error) {
    uint32_t largest = self->gpu->properties.limits.maxImageDimension2D;
    if (options->width > largest || options->height > largest) {
        return FAIL(error, ERROR_LIMIT, "a window of %u x %u is past this GPU's limit of %u pixels a side",
                    options->width, options->height, largest);
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "flamewalk");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "flamewalk");
    self->window = glfwCreateWindow((int)options->width, (int)options->height, options->title, NULL, NULL);
    if (!self->window) {
        return FAIL(error, ERROR_DEVICE, "cannot open a window: %s", last_glfw_error());
    }
    if (options->vertical_fov > 0) {
        glfwSetWindowAspectRatio(self->window, (int)options->width, (int)options->height);
    }
    return true;
}

static bool start(WindowHost *self, const WindowOptions *options, Error *error) {
    self->simulator = simulator_create(options);
    if (!self->simulator) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    self->glfw_started = start_glfw(error);
    if (!self->glfw_started || !start_gpu(self, error) || !create_window(self, options, error) ||
        !vulkan_check(glfwCreateWindowSurface(self->gpu->instance, self->window, NULL, &self->surface),
                      "glfwCreateWindowSurface", error)) {
        return false;
    }
    self->swapchain = swapchain_create(self->gpu, self->surface, error);
    if (!self->swapchain) {
        return false;
    }
    window_events_attach(&self->events, self->window, self->simulator);
    glfwShowWindow(self->window);
    return true;
}

static VkExtent2D size_in_pixels(const WindowHost *self) {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(self->window, &width, &height);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static bool should_draw(const WindowHost *self, bool settled) {
    if (settled && !self->events.needs_redraw && !simulator_has_news(self->simulator) &&
        !swapchain_wants_frame(self->swapchain)) {
        return false;
    }
    VkExtent2D size = size_in_pixels(self);
    return size.width > 0 && size.height > 0 && !glfwGetWindowAttrib(self->window, GLFW_ICONIFIED);
}

static HostStatus begin_frame(Host *host, bool settled, FrameInput *out_input, Error *error) {
    WindowHost *self = (WindowHost *)host;
    window_events_poll(&self->events);
    if (glfwWindowShouldClose(self->window)) {
        return HOST_CLOSED;
    }
    if (!should_draw(self, settled)) {
        window_events_wait(&self->events, IDLE_SECONDS);
        return HOST_NO_FRAME;
    }
    self->events.needs_redraw = false;
    return simulator_next_frame(self->simulator, clock_now(), host->is_typing, out_input, error)
               ? HOST_FRAME
               : HOST_FAILED;
}

static bool end_frame(Host *host, const FrameInput *input, const DrawList *list, Error *error) {
    WindowHost *self = (WindowHost *)host;
    return swapchain_show(self->swapchain, size_in_pixels(self), &input->eyes[0], list, error);
}

static void destroy(Host *host) {
    WindowHost *self = (WindowHost *)host;
    swapchain_destroy(self->swapchain);
    if (self->surface) {
        self->gpu->vk.vkDestroySurfaceKHR(self->gpu->instance, self->surface, NULL);
    }
    // Some drivers leave hooks on the display connection, so it closes before they are unloaded.
    if (self->glfw_started) {
        glfwTerminate();
    }
    gpu_destroy(self->gpu);
    simulator_destroy(self->simulator);
    free(self);
}

Host *window_host_create(const WindowOptions *options, Error *error) {
    WindowHost *self = malloc(sizeof *self);
    if (!self) {
        (void)FAIL_OUT_OF_MEMORY(error);
        return NULL;
    }
    *self = (WindowHost){.host = {.begin_frame = begin_frame, .end_frame = end_frame, .destroy = destroy}};
    if (!start(self, options, error)) {
        destroy(&self->host);
        return NULL;
    }
    return &self->host;
}
