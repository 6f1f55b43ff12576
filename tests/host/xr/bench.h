// Drives the OpenXR host directly, and draws one box with it.
#pragma once

#include "base/pose.h"
#include "host/xr/xr_host.h"
#include "rig_file.h"
#include "support/image.h"
#include "support/testing.h"

#define BENCH_BOX_COLOR ((Color){40, 200, 90, 255})
#define BENCH_BOX_HALF_SIZE 0.2F

typedef struct Bench {
    Rig *rig; // NULL on a real runtime.
    Host *host;
    XrHostOptions options; // For the next start. On a remoting rig, zero connects to a made-up name.
    vec3s box_front;       // The middle of the box's front face.
    char notices[4 * MESSAGE_SIZE];
} Bench;

// For cmocka_unit_test_setup_teardown. The second fails if the stand-in saw a violation or a leak.
int bench_set_up(void **state);
int bench_tear_down(void **state);
#define BENCH_TEST(name)                                                                                     \
    static void name##_on(Bench *bench, Rig *rig);                                                           \
    static void name(void **state) {                                                                         \
        name##_on(*state, ((Bench *)*state)->rig);                                                           \
    }                                                                                                        \
    static void name##_on(Bench *bench, Rig *rig)
#define bench_test(name) cmocka_unit_test_setup_teardown(name, bench_set_up, bench_tear_down)

bool bench_try_start(Bench *bench, Error *error);
// Starts the host, and runs it until it has the focus.
void bench_start(Bench *bench);
void bench_stop(Bench *bench);

bool bench_draw(Bench *bench, const FrameInput *input, Error *error);
// One turn of a frame loop.
HostStatus bench_try_step(Bench *bench, FrameInput *out_input, Error *error);
HostStatus bench_step(Bench *bench);
// Turns the loop until there is a frame.
FrameInput bench_frame(Bench *bench);

// In the last picture that the rig captured.
Patch bench_find_box(const Bench *bench, uint32_t eye);
void bench_assert_box_seen_from(const Bench *bench, Pose pose, uint32_t eye);

#define assert_vec3_near(actual, expected, tolerance)                                                        \
    assert_near(glms_vec3_distance(actual, expected), 0, tolerance)
