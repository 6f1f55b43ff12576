#include "host/xr/tether.h"

#include "base/clock.h"
#include "base/program.h"
#include "host/xr/remoting_reasons.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double FIRST_RETRY_SECONDS = 0.25;
static const double LONGEST_RETRY_SECONDS = 4;
static const double POLL_SECONDS = 0.05;
// A session that is lost before it has ended this many frames counts as one more failed retry.
static const uint32_t FRAMES_TO_TRUST = 10;
// A link that is going down can fail a call in any way, so one fault proves nothing.
static const uint32_t FAULTS_TO_GIVE_UP = 3;
static const uint32_t LOSSES_TO_STOP_SHARING = 2;

PRINTF_LIKE(2, 3) static void notify(const Tether *tether, const char *format, ...) {
    char message[2 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (tether->options.notice) {
        tether->options.notice(tether->options.notice_context, message);
    }
}

static bool is_remote(const Tether *tether) {
    return tether->options.remoting.mode != REMOTING_OFF;
}

static bool is_listener(const Tether *tether) {
    return tether->options.remoting.mode == REMOTING_LISTEN;
}

static void close_instance(Tether *tether) {
    xr_instance_close(tether->instance);
    tether->instance = NULL;
}

static void close_headset(Tether *tether) {
    xr_headset_close(tether->headset);
    tether->headset = NULL;
    program_keep_awake(false);
}

static void go_without_depth(Tether *tether) {
    if (!tether->options.omits_depth && xr_runtime_has(&tether->instance->runtime, FEATURE_DEPTH_LAYER)) {
        tether->options.omits_depth = true;
        notify(tether, "warning: going without depth, in case that is what made the session fail");
    }
}

// Before the instance is closed.
static void learn_from_device_loss(Tether *tether) {
    if (!tether->instance->graphics->shares_textures) {
        if (is_remote(tether) && tether->has_connected && !tether->has_earned_trust) {
            go_without_depth(tether);
        }
    } else if (tether->options.handover == HANDOVER_AUTO &&
               ++tether->shared_losses == LOSSES_TO_STOP_SHARING) {
        tether->options.handover = HANDOVER_SHARING_BROKE;
        notify(tether, "warning: shared textures keep losing the graphics device, so the copy takes over");
    }
}

// If the codec was left to us, its failure is worth another try.
static void fall_back_to_h264(Tether *tether, Error *failure) {
    if (tether->options.remoting.codec == CODEC_ANY) {
        tether->options.remoting.codec = CODEC_H264;
        // One that goes on listening by itself would keep the old codec.
        xr_remoting_close(&tether->instance->remoting, &tether->instance->runtime);
        Error cause = *failure;
        error_format(failure, ERROR_UNAVAILABLE, "%.*s; trying H.264", (int)strcspn(cause.message, ";"),
                     cause.message);
    }
}

static void take_end_of_link(Tether *tether, Error *out_reason) {
    int32_t reason = tether->instance->remoting.reason;
    xr_remoting_explain(reason, out_reason);
    if (reason == XR_REMOTING_DISCONNECT_REASON_VIDEO_CODEC_NOT_AVAILABLE_MSFT ||
        reason == XR_REMOTING_DISCONNECT_REASON_VIDEO_FORMAT_NOT_AVAILABLE_MSFT) {
        fall_back_to_h264(tether, out_reason);
    }
}

static void tell_of_graphics(Tether *tether) {
    const char *description = tether->instance->graphics->description;
    if (tether->graphics[0] && strcmp(tether->graphics, description) != 0) {
        notify(tether, "graphics: %s", description);
    }
    snprintf(tether->graphics, sizeof tether->graphics, "%s", description);
}

void xr_tether_tell_of_warnings(Tether *tether) {
    Runtime *runtime = &tether->instance->runtime;
    for (size_t i = 0; i < runtime->warnings.count && i < MAX_WARNINGS; i++) {
        notify(tether, "warning: %s", runtime->warnings.messages[i]);
    }
    runtime->warnings.count = 0;
}

static bool open_instance(Tether *tether, Error *error) {
    tether->instance = xr_instance_open(&tether->options, error);
    return tether->instance != NULL;
}

static bool open_headset(Tether *tether, Error *error) {
    tether->headset = xr_headset_open(tether->instance, error);
    if (!tether->headset) {
        return false;
    }
    Runtime *runtime = &tether->instance->runtime;
    xr_tether_tell_of_warnings(tether);
    const Offer *offer = &runtime->offer;
    snprintf(tether->description, sizeof tether->description, "%s on %s, %s display", offer->headset,
             offer->runtime, xr_blend_mode_name(xr_best_blend_mode(offer)));
    if (is_remote(tether) && !tether->has_connected) {
        notify(tether, "connected: %s. If the headset shows nothing, try --codec h264 or --no-depth",
               tether->description);
    }
    tell_of_graphics(tether);
    // Nobody touches the keyboard while they wear it.
    program_keep_awake(true);
    tether->phase = HEADSET_CONNECTED;
    tether->has_connected = true;
    tether->frames_ended = 0;
    return true;
}

static void tell_of_obstacle(Tether *tether, const Error *obstacle) {
    bool is_new_loss = tether->has_connected && !tether->is_lost;
    const char *news = is_new_loss             ? "lost the headset, and waiting for it"
                       : tether->has_connected ? "still waiting for the headset"
                                               : "no connection yet";
    char schedule[96] = "";
    if (is_remote(tether)) {
        snprintf(schedule, sizeof schedule, ". Next try in %.2g s, then at least every %g s; Ctrl-C ends it",
                 fmax(tether->retry_at - clock_now(), 0), LONGEST_RETRY_SECONDS);
    }
    if (is_new_loss || strcmp(obstacle->message, tether->obstacle.message) != 0) {
        notify(tether, "%s: %s%s", news, obstacle->message, schedule);
    }
    tether->is_lost = tether->has_connected;
    tether->obstacle = *obstacle;
}

// Clears the error, and returns true.
static bool wait_to_retry(Tether *tether, Error *obstacle) {
    tether->phase = HEADSET_AWAY;
    tether->retry_at = clock_now() + tether->retry_delay;
    tether->retry_delay = fmin(2 * tether->retry_delay, LONGEST_RETRY_SECONDS);
    tell_of_obstacle(tether, obstacle);
    *obstacle = (Error){0};
    return true;
}

// Once the user has had a headset, there may be work to come back to, so nothing is final.
static bool fail_or_retry(Tether *tether, Error *error) {
    if (tether->has_connected || error->code == ERROR_UNAVAILABLE) {
        return wait_to_retry(tether, error);
    }
    const RemotingOptions *remoting = &tether->options.remoting;
    error_add_context(error, "cannot %s %s", is_listener(tether) ? "listen on" : "connect to",
                      remoting->host);
    return false;
}

// Closes an instance that has failed, or whose graphics device has.
static bool poll_link(Tether *tether, Error *error) {
    Instance *instance = tether->instance;
    const Remoting *remoting = &instance->remoting;
    bool ok = xr_remoting_poll(&instance->remoting, &instance->runtime, error);
    if (ok && remoting->has_ended && remoting->reason == XR_REMOTING_DISCONNECT_REASON_DEVICE_LOST_MSFT) {
        xr_remoting_explain(remoting->reason, error);
        learn_from_device_loss(tether);
        ok = false;
    }
    if (!ok) {
        close_instance(tether);
    }
    return ok;
}

static bool absorb_remote_loss(Tether *tether, Error *error) {
    const Graphics *graphics = tether->instance->graphics;
    tether->doubts_depth = !tether->has_earned_trust;
    if (graphics->is_lost(graphics)) {
        learn_from_device_loss(tether);
        close_instance(tether);
    } else if (tether->instance->runtime.is_lost) {
        close_instance(tether);
    } else if (poll_link(tether, error) && tether->instance->remoting.has_ended) {
        take_end_of_link(tether, error);
    } else if (error->code != ERROR_UNAVAILABLE && !tether->has_earned_trust &&
               ++tether->faults == FAULTS_TO_GIVE_UP) {
        return false;
    }
    return wait_to_retry(tether, error);
}

bool xr_tether_absorb_loss(Tether *tether, Error *error) {
    close_headset(tether);
    if (is_remote(tether)) {
        return absorb_remote_loss(tether, error);
    }
    if (tether->instance->graphics->is_lost(tether->instance->graphics)) {
        learn_from_device_loss(tether);
    }
    // What comes back may be another headset on another GPU.
    close_instance(tether);
    return error->code == ERROR_UNAVAILABLE && wait_to_retry(tether, error);
}

static void describe_try(const Tether *tether, char *out_text, size_t size) {
    const RemotingOptions *remoting = &tether->options.remoting;
    if (is_listener(tether)) {
        snprintf(out_text, size, "listening on %s, ports %d and %d", remoting->host, remoting->port,
                 remoting->port + 1);
    } else {
        snprintf(out_text, size, "connecting to %s, port %d", remoting->host, remoting->port);
    }
}

static bool start_try(Tether *tether, Error *error) {
    if (!tether->has_tried) {
        char text[HEADLINE_SIZE];
        describe_try(tether, text, sizeof text);
        notify(tether, "%s", text);
    }
    tether->has_tried = true;
    tether->phase = HEADSET_COMING;
    Instance *instance = tether->instance;
    Remoting *remoting = &instance->remoting;
    // Not decided at the failure itself, as the news of a dropped link may come after it.
    if (tether->doubts_depth && remoting->link == LINK_UP && !remoting->has_ended) {
        go_without_depth(tether);
    }
    tether->doubts_depth = false;
    if (xr_remoting_start(remoting, &instance->runtime, &tether->options.remoting,
                          !tether->options.omits_depth, error)) {
        return true;
    }
    if (remoting->lacks_codec) {
        fall_back_to_h264(tether, error);
    }
    return fail_or_retry(tether, error);
}

static bool advance_remote(Tether *tether, bool is_due, Error *error) {
    if (!tether->instance && !is_due) {
        return true;
    }
    bool had_ended = tether->instance && tether->instance->remoting.has_ended;
    if (!(tether->instance || open_instance(tether, error)) || !poll_link(tether, error)) {
        return fail_or_retry(tether, error);
    }
    const Remoting *remoting = &tether->instance->remoting;
    if (tether->phase == HEADSET_AWAY && remoting->has_ended && !had_ended) {
        // The reason has come later than the failure that it caused.
        Error reason;
        take_end_of_link(tether, &reason);
        tell_of_obstacle(tether, &reason);
    }
    if (tether->phase == HEADSET_AWAY || !tether->has_tried) {
        return !is_due || start_try(tether, error);
    }
    if (remoting->has_ended) {
        take_end_of_link(tether, error);
        return fail_or_retry(tether, error);
    }
    // Any sooner, creating a session blocks, and the headset's properties are placeholders.
    return remoting->link != LINK_UP || open_headset(tether, error) || absorb_remote_loss(tether, error);
}

// No failure here is final: a runtime that is half restarted can fail in any way.
static bool advance_local(Tether *tether, bool is_due, Error *error) {
    if (!is_due || (open_instance(tether, error) && open_headset(tether, error))) {
        return true;
    }
    close_instance(tether);
    return wait_to_retry(tether, error);
}

bool xr_tether_advance(Tether *tether, Error *error) {
    bool is_due = clock_now() >= tether->retry_at;
    bool ok =
        is_remote(tether) ? advance_remote(tether, is_due, error) : advance_local(tether, is_due, error);
    if (ok && !tether->headset) {
        clock_sleep(POLL_SECONDS);
    }
    return ok;
}

bool xr_tether_open(Tether *tether, const XrHostOptions *options, Error *error) {
    tether->options = *options;
    tether->retry_delay = FIRST_RETRY_SECONDS;
    tether->retry_at = clock_now();
    if (!open_instance(tether, error)) {
        return false;
    }
    if (is_remote(tether)) {
        tell_of_graphics(tether);
        return true;
    }
    return open_headset(tether, error) || xr_fail_as_fault(error);
}

void xr_tether_close(Tether *tether) {
    if (tether->headset) {
        xr_headset_request_exit(tether->headset);
    }
    close_headset(tether);
    close_instance(tether);
}

bool xr_tether_begin_frame(Tether *tether) {
    bool is_back = tether->is_lost;
    if (is_back) {
        notify(tether, "the headset is back: %s", tether->description);
    }
    tether->is_lost = false;
    return is_back;
}

void xr_tether_end_frame(Tether *tether) {
    xr_tether_tell_of_warnings(tether);
    if (tether->frames_ended < FRAMES_TO_TRUST && ++tether->frames_ended == FRAMES_TO_TRUST) {
        tether->retry_delay = FIRST_RETRY_SECONDS;
        tether->has_earned_trust = true;
    }
}

void xr_tether_state(const Tether *tether, HeadsetState *out_state) {
    out_state->phase = tether->phase;
    const char *detail = tether->obstacle.message;
    if (tether->phase == HEADSET_CONNECTED) {
        snprintf(out_state->headline, HEADLINE_SIZE, "connected");
        detail = tether->description;
    } else if (tether->phase == HEADSET_AWAY) {
        snprintf(out_state->headline, HEADLINE_SIZE, "%s; next try in %.0f s",
                 tether->has_connected ? "lost the headset" : "no connection yet",
                 fmax(ceil(tether->retry_at - clock_now()), 1));
    } else {
        describe_try(tether, out_state->headline, HEADLINE_SIZE);
    }
    if (!detail[0]) {
        detail = is_listener(tether) ? "point the headset's player at this PC; the link is neither encrypted "
                                       "nor authenticated"
                                     : "the Holographic Remoting Player must be open on the headset";
    }
    snprintf(out_state->detail, MESSAGE_SIZE, "%s", detail);
}
