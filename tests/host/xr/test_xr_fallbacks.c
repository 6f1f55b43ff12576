// What gives way when a first try goes badly, and what the user is told.
#include "base/clock.h"
#include "bench.h"
#include "host/xr/tether.h"

#ifdef _WIN32
#include <windows.h> // Not base/win32.h, whose Location is another than the host's.
#endif

static const double PATIENCE_SECONDS = 120;
static const RemotingOptions PLAYER = {REMOTING_CONNECT, "headset.invalid", 8265, 8000, CODEC_ANY, NULL};

static void step_until_told(Bench *bench, const char *text) {
    for (double deadline = clock_now() + PATIENCE_SECONDS; !strstr(bench->notices, text);) {
        require(clock_now() < deadline);
        bench_step(bench);
    }
}

BENCH_TEST(an_automatic_codec_gives_way_to_h264_and_a_chosen_one_does_not) {
    static const int REASONS[] = {RIG_REASON_NO_CODEC, RIG_REASON_NO_VIDEO_FORMAT, 0};
    rig->offer.is_remoting = true;
    for (size_t i = 0; i < sizeof REASONS / sizeof *REASONS; i++) {
        rig->link.h265_refusal = REASONS[i];
        rig->link.lacks_h265 = !REASONS[i];
        bench->options.remoting = PLAYER;
        bench_start(bench);
        assert_int_equal(rig->link.codec, 1);
        assert_contains(bench->notices, "; trying H.264");
        bench_stop(bench);

        bench->options.remoting.codec = CODEC_H265;
        Error error = {0};
        FrameInput input;
        require(bench_try_start(bench, &error));
        while (bench_try_step(bench, &input, &error) == HOST_NO_FRAME) {
        }
        assert_contains(error.message, "try --codec h264");
        bench_stop(bench);
    }
}

BENCH_TEST(a_listener_whose_video_fails_in_a_session_listens_afresh_with_h264) {
    rig->offer.is_remoting = rig->link.keeps_listening = true;
    bench->options.remoting = PLAYER;
    bench->options.remoting.mode = REMOTING_LISTEN;
    bench_start(bench);
    rig->link.drop_reason = RIG_REASON_NO_VIDEO_FORMAT;
    rig->link.drop_at_call = rig->call_count + 1;
    bench_frame(bench);
    assert_int_equal(rig->link.codec, 1);
    assert_true(rig->frame.has_depth);
}

BENCH_TEST(depth_can_be_left_out) {
    rig->offer.is_remoting = bench->options.omits_depth = true;
    bench_start(bench);
    assert_true(rig->link.has_no_depth_stream);
    assert_int_equal(rig->frame.layer_count, 1);
    assert_false(rig->frame.has_depth);
    assert_int_equal(rig->swapchain_formats[1], 0);
}

BENCH_TEST(an_early_fault_on_a_good_link_costs_the_depth_and_a_dropped_link_does_not) {
    static const XrResult FAILURES[] = {XR_ERROR_LAYER_INVALID, XR_ERROR_RUNTIME_FAILURE};
    rig->offer.is_remoting = true;
    for (size_t i = 0; i < sizeof FAILURES / sizeof *FAILURES; i++) {
        rig->depth_layer_failure = FAILURES[i];
        bench_start(bench);
        assert_contains(bench->notices, "warning: going without depth");
        assert_int_equal(bench_step(bench), HOST_FRAME);
        assert_false(rig->frame.has_depth);
        bench_stop(bench);
    }
    rig->depth_layer_failure = XR_SUCCESS;
    bench_start(bench);
    rig->link.drop_at_call = rig->call_count + 1;
    bench_frame(bench);
    assert_true(rig->frame.has_depth);
}

BENCH_TEST(a_session_that_shows_no_frame_says_why) {
    rig->stays_idle = rig->hides_frames = rig->views_lost = true;
    Error error = {0};
    double started_at = clock_now();
    require(bench_try_start(bench, &error));
    step_until_told(bench, "no picture yet: the runtime has not made the session ready");
    assert_true(clock_now() - started_at > 5);
    rig_push_state(rig, XR_SESSION_STATE_READY);
    step_until_told(bench, "the runtime asks for none");
    rig->hides_frames = false;
    step_until_told(bench, "cannot locate the eyes");
    bench->notices[0] = 0;
    bench_step(bench);
    assert_string_equal(bench->notices, "");
}

// No driver here can share textures, so the test claims that this one does.
BENCH_TEST(sharing_gives_way_to_the_copy_after_two_lost_devices) {
    (void)bench;
    rig->offer.is_remoting = true;
    static Tether tether;
    Error error = {0};
    require(xr_tether_open(&tether, &(XrHostOptions){.remoting = PLAYER}, &error));
    for (int losses = 0;; losses++) {
        while (!tether.headset) {
            require(xr_tether_advance(&tether, &error));
        }
        assert_int_equal(tether.options.handover, losses < 2 ? HANDOVER_AUTO : HANDOVER_SHARING_BROKE);
        if (losses == 2) {
            break;
        }
        tether.instance->graphics->shares_textures = true;
        rig->link.drop_reason = RIG_REASON_DEVICE_LOST;
        rig->link.drop_at_call = rig->call_count + 1;
        FrameInput input;
        require(xr_headset_begin_frame(tether.headset, 0, NULL, &input, &error) == HOST_FAILED);
        require(xr_tether_absorb_loss(&tether, &error));
    }
    assert_false(tether.options.omits_depth);
    assert_int_equal(strstr(tether.graphics, "kept losing the device in use") != NULL, ON_WINDOWS);
    xr_tether_close(&tether);
}

#ifdef _WIN32
static bool is_kept_awake(void) {
    EXECUTION_STATE state = SetThreadExecutionState(ES_CONTINUOUS);
    SetThreadExecutionState(state | ES_CONTINUOUS);
    return (state & ES_SYSTEM_REQUIRED) && (state & ES_DISPLAY_REQUIRED);
}

BENCH_TEST(the_pc_stays_awake_only_while_a_headset_is_connected) {
    rig->offer.is_remoting = true;
    bench_start(bench);
    assert_true(is_kept_awake());
    rig->link.drop_at_call = rig->call_count + 1;
    bench_step(bench);
    assert_false(is_kept_awake());
    bench_frame(bench);
    assert_true(is_kept_awake());
    bench_stop(bench);
    assert_false(is_kept_awake());
}

BENCH_TEST(the_probe_takes_the_hand_over_and_learns_the_runtimes_adapter) {
    (void)bench;
    Offer offer;
    HandoverReport report;
    Error error = {0};
    assert_int_equal(xr_probe(HANDOVER_SHARED, &offer, &error),
                     handover_check(HANDOVER_SHARED, NULL, &report, &error));
    assert_true(offer.names_adapter && handover_check(HANDOVER_COPY, offer.adapter_luid, &report, &error));
    rig->offer.names_absent_adapter = true;
    assert_false(xr_probe(HANDOVER_COPY, &offer, &error));
    assert_false(handover_check(HANDOVER_COPY, offer.adapter_luid, &report, &error));
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(an_automatic_codec_gives_way_to_h264_and_a_chosen_one_does_not),
        bench_test(a_listener_whose_video_fails_in_a_session_listens_afresh_with_h264),
        bench_test(depth_can_be_left_out),
        bench_test(an_early_fault_on_a_good_link_costs_the_depth_and_a_dropped_link_does_not),
        bench_test(a_session_that_shows_no_frame_says_why),
        bench_test(sharing_gives_way_to_the_copy_after_two_lost_devices),
#ifdef _WIN32
        bench_test(the_pc_stays_awake_only_while_a_headset_is_connected),
        bench_test(the_probe_takes_the_hand_over_and_learns_the_runtimes_adapter),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
