#include "bench.h"

#include "base/clock.h"

#include <stdio.h>

static const double PATIENCE_SECONDS = 120;

int bench_set_up(void **state) {
    Bench *bench = calloc(1, sizeof *bench);
    require(bench);
    bench->rig = rig_reset();
    bench->box_front = vec3_of(0.3F, 2, -1.5F);
    *state = bench;
    return 0;
}

int bench_tear_down(void **state) {
    Bench *bench = *state;
    const Rig *rig = bench->rig;
    bench_stop(bench);
    free(bench);
    assert_string_equal(rig->violation, "");
    assert_int_equal(rig->live_instances, 0);
    assert_int_equal(rig->live_handles, 0);
    return 0;
}

static void keep_notice(void *context, const char *message) {
    Bench *bench = context;
    size_t used = strlen(bench->notices);
    snprintf(bench->notices + used, sizeof bench->notices - used, "%s\n", message);
}

bool bench_try_start(Bench *bench, Error *error) {
    bench->notices[0] = 0;
    XrHostOptions options = bench->options;
    options.notice = keep_notice;
    options.notice_context = bench;
    if (bench->rig && bench->rig->offer.is_remoting && options.remoting.mode == REMOTING_OFF) {
        options.remoting = (RemotingOptions){.mode = REMOTING_CONNECT,
                                             .host = "headset.invalid",
                                             .port = REMOTING_DEFAULT_PORT,
                                             .bitrate_kbps = REMOTING_DEFAULT_KBPS};
    }
    bench->host = xr_host_create(&options, error);
    return bench->host != NULL;
}

void bench_start(Bench *bench) {
    Error error = {0};
    if (!bench_try_start(bench, &error)) {
        fail_msg("%s", error.message);
    }
    double deadline = clock_now() + PATIENCE_SECONDS;
    while (bench_frame(bench).focus_lost) {
        require(clock_now() < deadline);
    }
    bench_frame(bench);
}

void bench_stop(Bench *bench) {
    if (bench->host) {
        bench->host->destroy(bench->host);
        bench->host = NULL;
    }
}

bool bench_draw(Bench *bench, const FrameInput *input, Error *error) {
    static const uint8_t BLANK[64 * 64];
    DrawBox box = {
        .orientation = glms_quat_identity(),
        .center = glms_vec3_add(bench->box_front, vec3_of(0, 0, -0.01F)),
        .color = BENCH_BOX_COLOR,
        .half_size = vec3_of(BENCH_BOX_HALF_SIZE, BENCH_BOX_HALF_SIZE, 0.01F),
        .style = BOX_FRAME,
    };
    DrawList list = {.boxes = &box, .box_count = 1, .atlas = {BLANK, 64, 64, 1}};
    return bench->host->end_frame(bench->host, input, &list, error);
}

HostStatus bench_try_step(Bench *bench, FrameInput *out_input, Error *error) {
    require(bench->host);
    HostStatus status = bench->host->begin_frame(bench->host, false, out_input, error);
    return status == HOST_FRAME && !bench_draw(bench, out_input, error) ? HOST_FAILED : status;
}

static HostStatus step(Bench *bench, FrameInput *out_input) {
    Error error = {0};
    HostStatus status = bench_try_step(bench, out_input, &error);
    if (status == HOST_FAILED) {
        fail_msg("%s", error.message);
    }
    return status;
}

HostStatus bench_step(Bench *bench) {
    FrameInput input;
    return step(bench, &input);
}

FrameInput bench_frame(Bench *bench) {
    FrameInput input;
    double deadline = clock_now() + PATIENCE_SECONDS;
    while (step(bench, &input) != HOST_FRAME) {
        require(clock_now() < deadline);
    }
    return input;
}

Patch bench_find_box(const Bench *bench, uint32_t eye) {
    Image image = {RIG_WIDTH, RIG_HEIGHT, &bench->rig->frame.colors[eye][0][0]};
    return image_find(&image, BENCH_BOX_COLOR, 40);
}

void bench_assert_box_seen_from(const Bench *bench, Pose pose, uint32_t eye) {
    vec3s local = pose_point_to_local(pose, bench->box_front);
    XrFovf fov = rig_field_of_view(eye);
    float across = (local.x / -local.z - tanf(fov.angleLeft)) / (tanf(fov.angleRight) - tanf(fov.angleLeft));
    float down = (local.y / -local.z - tanf(fov.angleUp)) / (tanf(fov.angleDown) - tanf(fov.angleUp));
    Patch box = bench_find_box(bench, eye);
    assert_in_range(box.count, 100, 600);
    assert_near(box.x, across * RIG_WIDTH, 0.9);
    assert_near(box.y, down * RIG_HEIGHT, 0.9);
}
