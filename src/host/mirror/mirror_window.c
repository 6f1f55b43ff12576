// GLFW asks for the main thread because macOS does; X11, Wayland and Windows only need it to be one thread.
// It cannot be the frame thread, as reading events blocks while a window is dragged or a paste is fetched.
#include "host/mirror/mirror_window.h"

#include "base/clock.h"
#include "base/thread.h"
#include "host/mirror/banner.h"
#include "host/mirror/picture.h"
#include "host/window/gpu_window.h"
#include "host/window/keyboard.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POLL_SECONDS 0.008
#define GOOD_NEWS_SECONDS 3

enum {
    MAX_STROKES = 8192 // A power of two, so that the counters may wrap.
};

typedef struct Quality {
    uint32_t side;        // Of a square with the window's area.
    double pause_seconds; // From one picture to asking for the next.
} Quality;

static const Quality ON_A_GPU = {900, 0.02};
// Here the mirror and the headset draw on the same cores.
static const Quality IN_SOFTWARE = {640, 0.2};

// Says which thread may touch the picture.
typedef enum Turn {
    TURN_WINDOW,
    TURN_WANTED, // Whichever takes it first.
    TURN_COPYING,
    TURN_COPIED, // The window's again.
} Turn;

struct MirrorWindow {
    char title[256];
    Thread *thread;
    atomic_bool must_end, has_ended;
    Error cause;

    atomic_int turn;
    Picture picture;

    Monitor *monitor; // Held only to copy this:
    HeadsetState offered_state;

    // A ring with one writer and one reader.
    Stroke strokes[MAX_STROKES];
    atomic_uint strokes_written, strokes_read;

    // The window thread's own.
    GpuWindow window;
    Keyboard keyboard;
    bool is_shown, has_picture, needs_redraw;
    double next_picture_at;
    HeadsetState state;
    bool has_banner;
    double state_since;
    Font *font; // Made for the first banner.
};

static void take_stroke(void *context, Stroke stroke) {
    MirrorWindow *mirror = context;
    unsigned written = mirror->strokes_written;
    if (stroke.kind != STROKE_WALK && written - mirror->strokes_read < MAX_STROKES) {
        mirror->strokes[written % MAX_STROKES] = stroke;
        mirror->strokes_written = written + 1;
    }
}

static MirrorWindow *mirror_of(GLFWwindow *window) {
    return glfwGetWindowUserPointer(window);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    keyboard_key(&mirror_of(window)->keyboard, key, scancode, action, modifiers);
}

static void on_character(GLFWwindow *window, unsigned int code_point) {
    keyboard_character(&mirror_of(window)->keyboard, code_point);
}

static void on_refresh(GLFWwindow *window) {
    mirror_of(window)->needs_redraw = true;
}

static const Quality *quality_of(const MirrorWindow *mirror) {
    return gpu_is_software(mirror->window.gpu) ? &IN_SOFTWARE : &ON_A_GPU;
}

static bool open_window(MirrorWindow *mirror, Error *error) {
    if (!glfwInit()) {
        return FAIL(error, ERROR_UNAVAILABLE, "there is no display");
    }
    if (!gpu_window_start(&mirror->window, error)) {
        return false;
    }
    const Quality *quality = quality_of(mirror);
    if (!gpu_window_open(&mirror->window, mirror->title, quality->side, quality->side, error)) {
        return false;
    }
    GLFWwindow *window = mirror->window.handle;
    mirror->keyboard = (Keyboard){.take = take_stroke, .context = mirror};
    glfwSetWindowUserPointer(window, mirror);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_character);
    glfwSetWindowRefreshCallback(window, on_refresh);
    return true;
}

static bool pass_turn(MirrorWindow *mirror, Turn from, Turn to) {
    int expected = (int)from;
    return atomic_compare_exchange_strong(&mirror->turn, &expected, (int)to);
}

// The first picture gives the window its shape.
static void shape_window(MirrorWindow *mirror) {
    FieldOfView fov = mirror->picture.eye.fov;
    float widening = sqrtf(fminf(fmaxf((fov.right - fov.left) / (fov.up - fov.down), 0.5F), 2));
    int side = 0;
    glfwGetWindowSize(mirror->window.handle, &side, NULL);
    glfwSetWindowSize(mirror->window.handle, (int)((float)side * widening), (int)((float)side / widening));
    mirror->has_picture = true;
}

static bool is_same_state(const HeadsetState *a, const HeadsetState *b) {
    return a->phase == b->phase && strcmp(a->headline, b->headline) == 0 && strcmp(a->detail, b->detail) == 0;
}

static void follow_state(MirrorWindow *mirror) {
    monitor_lock(mirror->monitor);
    bool has_changed = !is_same_state(&mirror->state, &mirror->offered_state);
    mirror->state = mirror->offered_state;
    monitor_unlock(mirror->monitor);
    bool is_connected = mirror->state.phase == HEADSET_CONNECTED;
    if (has_changed) {
        char title[sizeof mirror->title + HEADLINE_SIZE + 8];
        snprintf(title, sizeof title, "%s: %s", mirror->title, mirror->state.headline);
        glfwSetWindowTitle(mirror->window.handle, title);
        mirror->state_since = clock_now();
        mirror->has_banner |= !is_connected;
        mirror->needs_redraw = true;
    } else if (mirror->has_banner && is_connected && mirror->has_picture &&
               clock_now() > mirror->state_since + GOOD_NEWS_SECONDS) {
        mirror->has_banner = false;
        mirror->needs_redraw = true;
    }
}

static bool draw(MirrorWindow *mirror, Error *error) {
    VkExtent2D size = gpu_window_size(&mirror->window);
    Eye eye = picture_eye(&mirror->picture, (float)size.width, (float)size.height);
    // The banner goes in the spare room of the picture's arrays.
    DrawList list = mirror->picture.list;
    if (mirror->has_banner) {
        mirror->font = mirror->font ? mirror->font : font_create(error);
        if (!mirror->font) {
            return false;
        }
        list.atlas = list.atlas.pixels ? list.atlas : font_atlas(mirror->font);
        banner_draw(&mirror->state, mirror->font, &eye, (float)size.width, &list);
    }
    bool ok = swapchain_show(mirror->window.swapchain, size, &eye, &list, error);
    mirror->needs_redraw = swapchain_wants_frame(mirror->window.swapchain);
    return ok;
}

static bool serve(MirrorWindow *mirror, Error *error) {
    follow_state(mirror);
    if (!gpu_window_can_show(&mirror->window)) {
        return true;
    }
    bool is_new = pass_turn(mirror, TURN_COPIED, TURN_WINDOW);
    if (is_new && !mirror->has_picture) {
        shape_window(mirror);
    }
    if (!mirror->is_shown && (mirror->has_picture || mirror->has_banner)) {
        glfwShowWindow(mirror->window.handle);
        mirror->is_shown = true;
    }
    mirror->needs_redraw |= is_new;
    if (mirror->is_shown && mirror->needs_redraw &&
        (mirror->turn == TURN_WINDOW || pass_turn(mirror, TURN_WANTED, TURN_WINDOW)) &&
        !draw(mirror, error)) {
        return false;
    }
    if (is_new) {
        mirror->next_picture_at = clock_now() + quality_of(mirror)->pause_seconds;
    }
    if (clock_now() >= mirror->next_picture_at) {
        pass_turn(mirror, TURN_WINDOW, TURN_WANTED);
    }
    return true;
}

static void run(void *context) {
    MirrorWindow *mirror = context;
    bool ok = open_window(mirror, &mirror->cause);
    while (ok && !mirror->must_end && !glfwWindowShouldClose(mirror->window.handle)) {
        ok = serve(mirror, &mirror->cause);
        glfwWaitEventsTimeout(POLL_SECONDS);
    }
    gpu_window_end(&mirror->window);
    mirror->has_ended = true;
}

MirrorWindow *mirror_window_create(const char *title) {
    MirrorWindow *mirror = calloc(1, sizeof *mirror);
    if (!mirror) {
        return NULL;
    }
    snprintf(mirror->title, sizeof mirror->title, "%s", title);
    mirror->monitor = monitor_create();
    mirror->thread = mirror->monitor && picture_allocate(&mirror->picture) ? thread_start(run, mirror) : NULL;
    if (!mirror->thread) {
        mirror_window_destroy(mirror);
        return NULL;
    }
    return mirror;
}

void mirror_window_destroy(MirrorWindow *mirror) {
    mirror->must_end = true;
    thread_join(mirror->thread);
    picture_free(&mirror->picture);
    monitor_destroy(mirror->monitor);
    font_destroy(mirror->font);
    free(mirror);
}

const Error *mirror_window_end(const MirrorWindow *mirror) {
    return mirror->has_ended ? &mirror->cause : NULL;
}

void mirror_window_set_state(MirrorWindow *mirror, const HeadsetState *state) {
    monitor_lock(mirror->monitor);
    mirror->offered_state = *state;
    monitor_unlock(mirror->monitor);
}

bool mirror_window_wants_picture(const MirrorWindow *mirror) {
    return mirror->turn == TURN_WANTED;
}

bool mirror_window_offer(MirrorWindow *mirror, const Eye *eye, const DrawList *list) {
    if (!pass_turn(mirror, TURN_WANTED, TURN_COPYING)) {
        return false;
    }
    bool copied = picture_copy(&mirror->picture, eye, list);
    mirror->turn = copied ? TURN_COPIED : TURN_WANTED;
    return copied;
}

bool mirror_window_has_keys(const MirrorWindow *mirror) {
    return mirror->strokes_read != mirror->strokes_written;
}

void mirror_window_take_keys(MirrorWindow *mirror, bool is_typing, FrameInput *input) {
    while (mirror_window_has_keys(mirror) &&
           stroke_deliver(&mirror->strokes[mirror->strokes_read % MAX_STROKES], is_typing, NULL, input)) {
        mirror->strokes_read++;
    }
}
