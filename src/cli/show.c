#include "cli/show.h"

#include "cli/print.h"
#include "host/window/window_host.h"
#include "host/xr/xr_host.h"
#include "viewer/labels.h"

const Option option_display = {
    .name = "--display",
    .choices = LIST(char *, "auto", "xr", "window"),
    .help = "Where to show it (auto: a headset if there is one)",
};

static void tell(void *context, const char *message) {
    (void)context;
    fputs("flamewalk: ", stderr);
    print_harmless(stderr, message);
    fputc('\n', stderr);
}

static Host *open_headset(Error *error) {
    Host *host = xr_host_create(&(XrHostOptions){.notice = tell}, error);
    if (host) {
        char message[MESSAGE_SIZE];
        snprintf(message, sizeof message, "showing in the headset: %s", xr_host_description(host));
        tell(NULL, message);
    }
    return host;
}

static Host *open_window(const Stage *stage, Error *error) {
    const Screen *screen = &stage->screen;
    char title[256];
    snprintf(title, sizeof title, "%.200s - flamewalk", path_base_name(stage->loaded.name));
    float aspect = (float)screen->height / (float)screen->width;
    WindowOptions options = {
        .title = title,
        .width = screen->width,
        .height = screen->height,
        .room = &stage->room.room,
        .head = stage->start,
        .horizontal_fov = screen->horizontal_fov,
        .vertical_fov = screen->is_device ? 2 * atanf(tanf(screen->horizontal_fov / 2) * aspect) : 0,
        .blend = screen->blend,
    };
    return window_host_create(&options, error);
}

static Host *open_host(const Arguments *arguments, const Stage *stage, Error *error) {
    if (arguments_is(arguments, &option_display, "xr")) {
        return open_headset(error);
    }
    // Imitating a device is the window's job.
    if (arguments_is(arguments, &option_display, "window") || stage->screen.is_device) {
        return open_window(stage, error);
    }
    Error headset_error;
    Host *host = open_headset(&headset_error);
    if (host) {
        return host;
    }
    if (headset_error.code != ERROR_UNAVAILABLE) {
        tell(NULL, headset_error.message);
    }
    host = open_window(stage, error);
    tell(NULL,
         host ? "no headset ('flamewalk doctor' says why), so showing in a window; H there lists the controls"
              : "no headset ('flamewalk doctor' says why)");
    return host;
}

bool show(const Arguments *arguments, const ProfileSource *source, Error *error) {
    if (arguments_is(arguments, &option_display, "xr") &&
        (arguments_has(arguments, &option_device) || arguments_has(arguments, &option_size))) {
        return FAIL(error, ERROR_USAGE,
                    "--device and --size shape the window, so they do not go with --display xr");
    }
    Stage *stage = stage_create(arguments, source, false, error);
    if (!stage) {
        return false;
    }
    stage->loop.host = open_host(arguments, stage, error);
    bool ok = stage->loop.host && frame_loop_run(&stage->loop, error);
    stage_destroy(stage);
    return ok;
}
