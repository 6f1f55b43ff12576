#include "cli/show.h"

#include "base/clock.h"
#include "cli/print.h"
#include "cli/progress_bar.h"
#include "host/mirror/mirror_host.h"
#include "host/window/window_host.h"
#include "host/xr/xr_host.h"

const Option option_display = {
    .name = "--display",
    .choices = LIST(char *, "auto", "xr", "window"),
    .help = "Where to show it (auto: a headset if there is one)",
};

const Option option_no_mirror = {.name = "--no-mirror", .help = "Open no desktop window beside a headset"};

static void tell(void *context, const char *message) {
    (void)context;
    print_notice(message);
}

static Host *open_headset(const Arguments *arguments, const Stage *stage, Error *error) {
    Host *host = xr_host_create(&(XrHostOptions){.notice = tell}, error);
    if (!host) {
        return NULL;
    }
    char text[MESSAGE_SIZE];
    snprintf(text, sizeof text, "showing in the headset: %s", xr_host_description(host));
    print_notice(text);
    if (arguments_has(arguments, &option_no_mirror)) {
        return host;
    }
    snprintf(text, sizeof text, "%.200s - flamewalk (headset)", stage->title.text);
    return mirror_host_create(host, &(MirrorOptions){.title = text, .notice = tell});
}

static Host *open_window(const Stage *stage, Error *error) {
    const Screen *screen = &stage->screen;
    char title[256];
    snprintf(title, sizeof title, "%.200s - flamewalk", stage->title.text);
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
        return open_headset(arguments, stage, error);
    }
    // Imitating a device is the window's job.
    if (arguments_is(arguments, &option_display, "window") || stage->screen.is_device) {
        return open_window(stage, error);
    }
    Error headset_error;
    Host *host = open_headset(arguments, stage, &headset_error);
    if (host) {
        return host;
    }
    if (headset_error.code != ERROR_UNAVAILABLE) {
        print_notice(headset_error.message);
    }
    host = open_window(stage, error);
    print_notice(host ? "no usable headset ('flamewalk doctor' says why), so showing in a window; H there "
                        "lists the controls"
                      : "no usable headset ('flamewalk doctor' says why)");
    return host;
}

typedef struct LoadJob {
    Stage *stage;
    const Arguments *arguments;
    Error error;
    atomic_bool has_ended;
} LoadJob;

static void load(void *context) {
    LoadJob *job = context;
    stage_load(job->stage, job->arguments, &job->error);
    job->has_ended = true;
}

// Shows the room with a progress panel, until the job ends or the user leaves.
static bool show_loading(const LoadJob *job, Error *error) {
    Stage *stage = job->stage;
    ViewerOptions options = {
        .title = stage->title.text, .fallback_room = &stage->room, .loading = &stage->progress};
    FrameLoop loop = {
        .host = stage->loop.host, .viewer = viewer_create(&options, error), .ends_when = &job->has_ended};
    bool ok = loop.viewer && frame_loop_run(&loop, error);
    viewer_destroy(loop.viewer);
    return ok;
}

// A quick load ends before anything is opened, so that a bad file never flashes up a window.
static bool load_and_open_host(Stage *stage, const Arguments *arguments, Error *error) {
    LoadJob job = {.stage = stage, .arguments = arguments};
    Thread *thread = thread_start(load, &job);
    if (!thread) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    for (double limit = clock_now() + PROGRESS_DELAY_SECONDS; !job.has_ended && clock_now() < limit;) {
        clock_sleep(0.002);
    }
    bool ok = true;
    if (!job.has_ended || stage->viewer) {
        stage->loop.host = open_host(arguments, stage, error);
        ok = stage->loop.host && (job.has_ended || show_loading(&job, error));
    }
    if (!job.has_ended) {
        stage->progress.is_cancelled = true;
    }
    thread_join(thread);
    if (ok && !stage->viewer && !stage->progress.is_cancelled) {
        *error = job.error;
        return false;
    }
    return ok;
}

bool show(const Arguments *arguments, const Sources *sources, Error *error) {
    if (arguments_is(arguments, &option_display, "xr") &&
        (arguments_has(arguments, &option_device) || arguments_has(arguments, &option_size))) {
        return FAIL(error, ERROR_USAGE,
                    "--device and --size shape the window, so they do not go with --display xr");
    }
    Stage *stage = stage_create(arguments, sources, false, error);
    if (!stage) {
        return false;
    }
    bool ok = load_and_open_host(stage, arguments, error);
    if (ok && stage->progress.is_cancelled) {
        print_notice("loading was cancelled");
    } else {
        ok = ok && stage_begin(stage, arguments, error) && frame_loop_run(&stage->loop, error) &&
             stage_end(stage, error);
    }
    stage_destroy(stage);
    return ok;
}
