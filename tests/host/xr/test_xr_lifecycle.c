// Starting, stopping, losing the headset, and failing.
#include "base/clock.h"
#include "bench.h"
#include "support/scratch.h"

BENCH_TEST(what_is_missing_is_named_with_a_remedy) {
    static const struct {
        RigOffer offer;
        ErrorCode code;
        const char *message;
    } CASES[] = {
        {{.no_service = true}, ERROR_UNAVAILABLE, "start its service"},
        {{.no_headset = true}, ERROR_UNAVAILABLE, "Stand-in 1.2.3 finds no headset; connect one"},
        {{.hidden_extensions = RIG_GRAPHICS_EXTENSION}, ERROR_DEVICE, "lacks XR_KHR_vulkan_enable2"},
        {{.needs_vulkan_2 = true}, ERROR_DEVICE, RIG_GRAPHICS_TOO_OLD},
        {{.no_srgb_format = true}, ERROR_DEVICE, "no 8-bit sRGB"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        rig->offer = CASES[i].offer;
        Error error = {0};
        assert_false(bench_try_start(bench, &error));
        assert_int_equal(error.code, CASES[i].code);
        assert_contains(error.message, CASES[i].message);
    }
}

BENCH_TEST(a_headset_that_gives_no_session_is_a_fault_and_not_an_absence) {
    rig_break(rig, "xrCreateSession", XR_ERROR_RUNTIME_FAILURE);
    Error error = {0};
    assert_false(bench_try_start(bench, &error));
    assert_int_equal(error.code, ERROR_DEVICE);
    assert_contains(error.message, "xrCreateSession failed");
}

BENCH_TEST(a_session_waits_stops_and_starts_again) {
    Error error = {0};
    rig->stays_idle = true;
    require(bench_try_start(bench, &error));
    assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    assert_int_equal(rig->frames_requested, 0);
    rig_push_event(rig, (RigEvent){.type = XR_TYPE_EVENT_DATA_EVENTS_LOST});
    rig_push_state(rig, XR_SESSION_STATE_READY);
    FrameInput before = bench_frame(bench);
    assert_false(before.focus_lost);

    rig_push_state(rig, XR_SESSION_STATE_VISIBLE);
    rig_push_state(rig, XR_SESSION_STATE_SYNCHRONIZED);
    rig_push_state(rig, XR_SESSION_STATE_STOPPING);
    assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    assert_int_equal(rig->sessions_ended, 1);
    rig_push_state(rig, XR_SESSION_STATE_READY);
    FrameInput after = bench_frame(bench);
    assert_int_equal(rig->sessions_begun, 2);
    assert_int_equal(rig->instances_created, 1);
    assert_near(after.time - before.time, 2 * RIG_FRAME_NANOSECONDS * 1e-9, 1e-6);
    assert_true(after.focus_lost); // Though the focus was back by the time of this frame.
    assert_false(after.recentred || bench_frame(bench).focus_lost);
    assert_string_equal(bench->notices, "");
}

BENCH_TEST(the_runtime_can_close_the_program) {
    bench_start(bench);
    rig_push_state(rig, XR_SESSION_STATE_STOPPING);
    assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    rig_push_state(rig, XR_SESSION_STATE_EXITING);
    assert_int_equal(bench_step(bench), HOST_CLOSED);
    bench_stop(bench);
    assert_int_equal(rig->exit_requests, 0);
}

BENCH_TEST(destroying_the_host_ends_the_session_in_order_or_gives_up) {
    bench_start(bench);
    FrameInput input;
    Error error = {0};
    require(bench->host->begin_frame(bench->host, false, &input, &error) == HOST_FRAME);
    bench_stop(bench);
    assert_int_equal(rig->exit_requests, 1);
    assert_int_equal(rig->sessions_ended, 1);

    rig->ignores_exit_request = true;
    bench_start(bench);
    bench_stop(bench);
    assert_int_equal(rig->exit_requests, 2);
    assert_int_equal(rig->sessions_ended, 1);
}

static void assert_comes_back(Bench *bench, double last_time) {
    FrameInput input = bench_frame(bench);
    assert_true(input.recentred && input.focus_lost);
    assert_true(input.time > last_time);
    assert_contains(bench->notices, "the headset is back: Test headset");
    FrameInput next = bench_frame(bench);
    assert_false(next.recentred || next.focus_lost);
    assert_near(next.time - input.time, RIG_FRAME_NANOSECONDS * 1e-9, 1e-6);
    assert_int_equal(bench->rig->frame.layer_count, 1);
}

BENCH_TEST(a_lost_headset_is_waited_for_and_may_come_back_different) {
    bench_start(bench);
    double last_time = bench_frame(bench).time;
    rig->offer.no_headset = true;
    rig_push_state(rig, XR_SESSION_STATE_LOSS_PENDING);
    double lost_at = clock_now();
    while (rig->instances_created < 4) {
        assert_int_equal(bench_step(bench), HOST_NO_FRAME);
        assert_int_equal(rig->live_instances, 0);
    }
    assert_true(clock_now() - lost_at >= 0.25 + 0.5 + 1);
    assert_string_equal(bench->notices,
                        "lost the headset, and waiting for it: the runtime lost the session\n"
                        "still waiting for the headset: Stand-in 1.2.3 finds no headset; connect one and "
                        "switch it on\n");
    rig->offer = (RigOffer){.blend_modes = {XR_ENVIRONMENT_BLEND_MODE_ADDITIVE}};
    assert_comes_back(bench, last_time);
    assert_contains(xr_host_description(bench->host), "additive");
}

BENCH_TEST(a_runtime_that_restarts_is_waited_for) {
    bench_start(bench);
    double last_time = bench_frame(bench).time;
    rig_push_event(rig, (RigEvent){.type = XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING});
    assert_comes_back(bench, last_time);
    assert_contains(bench->notices, "the runtime is shutting down");

    rig_push_event(rig, (RigEvent){.type = XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING});
    assert_int_equal(bench_step(bench), HOST_NO_FRAME); // And the host is destroyed while it waits.
}

// After this, a loss is retried soon again.
static void earn_trust(Bench *bench) {
    for (int frame = 0; frame < 10; frame++) {
        bench_frame(bench);
    }
}

// The turns of the loop until the next connection. A slow machine takes fewer, never more.
static uint32_t count_waits(Bench *bench) {
    uint32_t turns = 0;
    for (; bench->rig->live_instances == 0; turns++) {
        bench_step(bench);
    }
    return turns;
}

BENCH_TEST(a_runtime_that_fails_every_picture_is_retried_ever_more_slowly) {
    bench_start(bench);
    double lost_at = 0;
    for (int loss = 0; loss < 3; loss++) {
        FrameInput input;
        Error error = {0};
        while (bench->host->begin_frame(bench->host, false, &input, &error) != HOST_FRAME) {
            assert_int_equal(error.code, ERROR_NONE);
        }
        rig_break(rig, "xrEndFrame", XR_ERROR_RUNTIME_FAILURE);
        lost_at = clock_now();
        require(bench_draw(bench, &input, &error) && rig->live_instances == 0);
        rig_break(rig, "", XR_SUCCESS);
    }
    count_waits(bench);
    assert_true(clock_now() - lost_at >= 1);

    earn_trust(bench);
    rig_push_state(rig, XR_SESSION_STATE_LOSS_PENDING);
    assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    assert_in_range(count_waits(bench), 1, 7); // 0.25 s, in sleeps of 0.05 s.
}

static void use_every_input(Rig *rig) {
    rig_hold(&rig->hands[HAND_LEFT], "khr/simple_controller", "select/click");
    rig->hands[HAND_LEFT].aim = rig->head;
    rig->gaze = (RigGaze){.permitted = true, .tracked = true, .pose = rig->head};
}

BENCH_TEST(a_loss_at_any_call_of_a_frame_is_survived) {
    use_every_input(rig);
    bench_start(bench);
    uint32_t before = rig->call_count;
    double last_time = bench_frame(bench).time;
    uint32_t calls = rig->call_count - before;
    assert_in_range(calls, 15, 30);
    for (uint32_t call = 1; call <= calls; call++) {
        bench->notices[0] = 0;
        rig->failing_call = rig->call_count + call;
        rig->failure = call % 2 ? XR_ERROR_INSTANCE_LOST : XR_ERROR_SESSION_LOST;
        bench_step(bench);
        assert_int_equal(rig->live_instances, 0);
        assert_contains(bench->notices, rig->failed_function);
        assert_comes_back(bench, last_time);
        earn_trust(bench);
        last_time = bench_frame(bench).time;
    }
}

BENCH_TEST(any_other_failure_is_reported_and_leaves_nothing_behind) {
    use_every_input(rig);
    rig->failure = XR_ERROR_OUT_OF_MEMORY;
    for (rig->failing_call = 1;; rig->failing_call++) {
        rig->call_count = 0;
        Error error = {0};
        FrameInput input;
        HostStatus status = bench_try_start(bench, &error) ? HOST_NO_FRAME : HOST_FAILED;
        while (status == HOST_NO_FRAME) {
            status = bench_try_step(bench, &input, &error);
        }
        if (rig->call_count < rig->failing_call) {
            assert_int_equal(status, HOST_FRAME);
            break;
        }
        // A failure to locate is lost tracking, and that of an optional feature is a warning.
        const char *report = status == HOST_FRAME ? bench->notices : error.message;
        bool started = rig->failing_call > 1;
        bool is_tracking =
            strstr(rig->failed_function, "xrLocate") || strstr(rig->failed_function, "StatePose");
        if (status != HOST_FRAME || !is_tracking) {
            assert_contains(report, started ? "failed with XR_ERROR_OUT_OF_MEMORY" : "did not start");
            assert_contains(report, started ? rig->failed_function : "start its service");
        }
        bench_stop(bench);
        assert_int_equal(rig->live_instances, 0);
        // The paths are all made by one line.
        rig->failing_call += strcmp(rig->failed_function, "xrStringToPath") == 0 ? 3 : 0;
    }
    assert_true(rig->failing_call > 80);
}

BENCH_TEST(a_result_from_a_later_version_is_given_by_number) {
    bench_start(bench);
    rig->failing_call = rig->call_count + 1;
    rig->failure = (XrResult)-999;
    FrameInput input;
    Error error = {0};
    assert_int_equal(bench_try_step(bench, &input, &error), HOST_FAILED);
    assert_string_equal(error.message, "xrPollEvent failed with an unknown error (-999)");
}

// The last test: the validation layer would offer these functions in the runtime's place, so it must go.
BENCH_TEST(a_function_that_an_extension_lacks_is_named) {
    static const RigOffer OFFERS[] = {
#ifdef _WIN32
        {.missing_function = "xrGetD3D11GraphicsRequirementsKHR"},
#else
        {.missing_function = "xrCreateVulkanInstanceKHR"},
        {.missing_function = "xrCreateVulkanDeviceKHR"},
#endif
    };
    environment_change("XR_ENABLE_API_LAYERS", NULL);
    for (size_t i = 0; i < sizeof OFFERS / sizeof *OFFERS; i++) {
        rig->offer = OFFERS[i];
        Error error = {0};
        assert_false(bench_try_start(bench, &error));
        assert_contains(error.message, OFFERS[i].missing_function);
    }
    rig->offer = (RigOffer){.missing_function = "xrLocateHandJointsEXT"};
    bench_start(bench);
    assert_contains(bench->notices, "lacks xrLocateHandJointsEXT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(what_is_missing_is_named_with_a_remedy),
        bench_test(a_headset_that_gives_no_session_is_a_fault_and_not_an_absence),
        bench_test(a_session_waits_stops_and_starts_again),
        bench_test(the_runtime_can_close_the_program),
        bench_test(destroying_the_host_ends_the_session_in_order_or_gives_up),
        bench_test(a_lost_headset_is_waited_for_and_may_come_back_different),
        bench_test(a_runtime_that_restarts_is_waited_for),
        bench_test(a_runtime_that_fails_every_picture_is_retried_ever_more_slowly),
        bench_test(a_loss_at_any_call_of_a_frame_is_survived),
        bench_test(any_other_failure_is_reported_and_leaves_nothing_behind),
        bench_test(a_result_from_a_later_version_is_given_by_number),
        bench_test(a_function_that_an_extension_lacks_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
