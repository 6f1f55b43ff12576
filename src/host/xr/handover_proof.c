#include "host/xr/handover_proof.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

// The second shows that the first was taken, and a picture that arrives late or twice shows from there on.
static const uint32_t PROOF_ROUNDS = 3;
static const double POLL_SECONDS = 0.001;

// Differs from one pixel, plane and round to the next, so that no swap, flip or shift goes unseen.
static uint32_t noise(size_t pixel, uint32_t plane, uint32_t round) {
    uint32_t value = ((uint32_t)pixel + 1) * 0x9E3779B1U + (round * MAX_PLANES + plane) * 0x7F4A7C15U;
    return value ^ (value >> 15);
}

static void paint_pattern(const PictureFormat *format, uint32_t round, uint8_t *out_planes) {
    size_t pixel_count = (size_t)format->width * format->height;
    for (uint32_t plane = 0; plane < plane_count(format); plane++) {
        size_t size = plane_pixel_size(format, plane);
        bool is_float = plane_format(format, plane) == VK_FORMAT_R32_SFLOAT;
        uint8_t *pixels = out_planes + plane_offset(format, plane);
        for (size_t pixel = 0; pixel < pixel_count; pixel++) {
            uint32_t value = noise(pixel, plane, round);
            float depth = (float)(value & 0xFFFF) / 0x10000; // A depth buffer holds only 0 to 1.
            if (is_float) {
                memcpy(&value, &depth, sizeof value);
            }
            memcpy(pixels + pixel * size, &value, size);
        }
    }
}

static bool compare_planes(const PictureFormat *format, const uint8_t *sent, const uint8_t *arrived,
                           Error *error) {
    for (uint32_t plane = 0; plane < plane_count(format); plane++) {
        size_t start = plane_offset(format, plane);
        if (memcmp(sent + start, arrived + start, plane_offset(format, plane + 1) - start) == 0) {
            continue;
        }
        size_t wrong = start;
        while (sent[wrong] == arrived[wrong]) {
            wrong++;
        }
        unsigned pixel = (unsigned)((wrong - start) / plane_pixel_size(format, plane));
        return FAIL(error, ERROR_DEVICE, "the %s eye's %s arrived wrong at pixel %u, %u",
                    plane % MAX_EYES == 0 ? "left" : "right", plane < FIRST_DEPTH_PLANE ? "colour" : "depth",
                    pixel % format->width, pixel / format->width);
    }
    return true;
}

// A receiver that waits on the GPU for a signal that never comes would be stuck for good.
static bool wait_until_seen(const Courier *courier, Error *error) {
    Receiver *receiver = courier->options.receiver;
    double deadline = clock_now() + courier->options.patience;
    while (!receiver->sees_sent(receiver, courier->sent_count)) {
        if (clock_now() > deadline) {
            return FAIL(error, ERROR_DEVICE, "Vulkan's signal did not reach Direct3D within %g s",
                        courier->options.patience);
        }
        clock_sleep(POLL_SECONDS);
    }
    return true;
}

static bool send_patterns(Courier *courier, Destination trial, uint8_t *sent, uint8_t *arrived,
                          Error *error) {
    const CourierOptions *options = &courier->options;
    for (uint32_t round = 0; round < PROOF_ROUNDS; round++) {
        paint_pattern(&options->format, round, sent);
        // Later rounds leave the waiting to the GPU, as frames do.
        bool is_wary = round == 0 && courier->route != ROUTE_COPY;
        if (!courier_load(courier, sent, error) || !courier_send(courier, error) ||
            (is_wary && !wait_until_seen(courier, error)) || !courier_deliver(courier, false, trial, error) ||
            !options->receiver->read_trial(options->receiver, options->patience, arrived, error) ||
            !compare_planes(&options->format, sent, arrived, error)) {
            return false;
        }
    }
    return true;
}

bool courier_prove(Courier *courier, Error *error) {
    Receiver *receiver = courier->options.receiver;
    size_t size = picture_size(&courier->options.format);
    uint8_t *pictures = calloc(2, size);
    Destination trial = {0};
    bool proven = (pictures || FAIL_OUT_OF_MEMORY(error)) && receiver->begin_trial(receiver, &trial, error) &&
                  send_patterns(courier, trial, pictures, pictures + size, error);
    receiver->end_trial(receiver);
    free(pictures);
    return proven;
}

static bool open_proven(Courier *out_courier, const CourierOptions *options, Route route, Error *error) {
    if (courier_open(out_courier, options, route, error) && courier_prove(out_courier, error)) {
        return true;
    }
    courier_close(out_courier);
    return false;
}

bool courier_open_shared(Courier *out_courier, const CourierOptions *options, Error *error) {
    if (options->skips_nt_handles) {
        return open_proven(out_courier, options, ROUTE_KMT_HANDLES, error);
    }
    Error first;
    Error second;
    if (open_proven(out_courier, options, ROUTE_NT_HANDLES, &first) ||
        open_proven(out_courier, options, ROUTE_KMT_HANDLES, &second)) {
        return true;
    }
    if (strcmp(first.message, second.message) == 0) {
        return FAIL(error, ERROR_DEVICE, "%s", first.message);
    }
    return FAIL(error, ERROR_DEVICE, "with NT handles, %s; with KMT handles, %s", first.message,
                second.message);
}

bool handover_accepts(Handover wanted, const Error *obstacle, Error *error) {
    return wanted != HANDOVER_SHARED || obstacle->code == ERROR_NONE ||
           FAIL(error, ERROR_DEVICE, "textures cannot be shared with Direct3D 11: %s; use --handover copy",
                obstacle->message);
}

bool courier_open_as(Courier *out_courier, const CourierOptions *options, Handover wanted, Error *obstacle,
                     Error *error) {
    if (!handover_asks_for_copy(wanted) && obstacle->code == ERROR_NONE &&
        courier_open_shared(out_courier, options, obstacle)) {
        return true;
    }
    return handover_accepts(wanted, obstacle, error) && courier_open(out_courier, options, ROUTE_COPY, error);
}

static bool time_frame(Courier *courier, Destination trial, uint8_t *pictures, HandoverTimes *out_times,
                       Error *error) {
    const CourierOptions *options = &courier->options;
    Receiver *receiver = options->receiver;
    double started_at = clock_now();
    if (!courier_send(courier, error) ||
        !courier_deliver(courier, courier_prefers_previous(courier), trial, error)) {
        return false;
    }
    out_times->frame_thread = clock_now() - started_at;
    if (!receiver->finish(receiver, options->patience, error)) {
        return false;
    }
    gpu_wait_idle(options->gpu);
    out_times->both_idle = clock_now() - started_at;

    size_t size = picture_size(&options->format);
    started_at = clock_now();
    memcpy(pictures + size, pictures, size);
    out_times->plain_copy = clock_now() - started_at;
    return true;
}

bool courier_measure(Courier *courier, uint32_t frame_count, HandoverTimes *out_times, Error *error) {
    Receiver *receiver = courier->options.receiver;
    const PictureFormat *format = &courier->options.format;
    size_t size = picture_size(format);
    uint8_t *pictures = calloc(2, size);
    if (!pictures) {
        return FAIL_OUT_OF_MEMORY(error);
    }
    paint_pattern(format, PROOF_ROUNDS, pictures);
    Destination trial = {0};
    bool ok = receiver->begin_trial(receiver, &trial, error) && courier_load(courier, pictures, error) &&
              // Once unrecorded, which also flushes the last picture out of the pipeline.
              time_frame(courier, trial, pictures, out_times, error);
    for (uint32_t frame = 0; ok && frame < frame_count; frame++) {
        ok = time_frame(courier, trial, pictures, &out_times[frame], error);
    }
    ok = ok && receiver->read_trial(receiver, courier->options.patience, pictures + size, error) &&
         compare_planes(format, pictures, pictures + size, error);
    receiver->end_trial(receiver);
    free(pictures);
    return ok;
}
