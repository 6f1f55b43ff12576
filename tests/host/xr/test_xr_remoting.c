// The host over a remoting link: connecting, listening, being refused, and coming back.
#include "base/clock.h"
#include "bench.h"
#include "host/xr/remoting_reasons.h"
#include "host/xr/remoting_runtime.h"

static const double PATIENCE_SECONDS = 120;
static const RemotingOptions LISTENER = {REMOTING_LISTEN, "192.0.2.1", 9000, 8000, CODEC_H264, NULL};

static HeadsetState state_of(const Bench *bench) {
    HeadsetState state;
    xr_host_state(bench->host, &state);
    return state;
}

static void start_without_waiting(Bench *bench) {
    Error error = {0};
    bench->rig->offer.is_remoting = true;
    if (!bench_try_start(bench, &error)) {
        fail_msg("%s", error.message);
    }
}

static void step_until(Bench *bench, HeadsetPhase phase) {
    for (double deadline = clock_now() + PATIENCE_SECONDS; state_of(bench).phase != phase;) {
        require(clock_now() < deadline);
        bench_step(bench);
    }
}

static Error step_until_failure(Bench *bench) {
    Error error = {0};
    FrameInput input;
    double deadline = clock_now() + PATIENCE_SECONDS;
    while (bench_try_step(bench, &input, &error) != HOST_FAILED) {
        require(clock_now() < deadline);
    }
    return error;
}

// After this, a loss is retried soon again.
static FrameInput earn_trust(Bench *bench) {
    for (int frame = 0; frame < 10; frame++) {
        bench_frame(bench);
    }
    return bench_frame(bench);
}

static void drop_now(Rig *rig, int reason) {
    rig->link.drop_reason = reason;
    rig->link.drop_at_call = rig->call_count + 1;
}

BENCH_TEST(it_waits_for_the_link_before_it_asks_about_the_headset) {
    rig->link.is_silent = true;
    bench->options.remoting =
        (RemotingOptions){REMOTING_CONNECT, "2001:db8::7", 8300, 35000, CODEC_H265, NULL};
    start_without_waiting(bench);
    assert_int_equal(rig->link.tries, 0);
    for (int turn = 0; turn < 8; turn++) {
        assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    }
    assert_string_equal(state_of(bench).headline, "connecting to 2001:db8::7, port 8300");
    assert_string_equal(rig->link.host, "2001:db8::7");
    assert_int_equal(rig->link.port, 8300);
    assert_int_equal(rig->link.bitrate_kbps, 35000);
    assert_int_equal(rig->link.codec, 2);
    assert_false(rig->link.is_listener);

    rig->link.is_silent = false;
    FrameInput input = bench_frame(bench);
    assert_int_equal(input.blend, BLEND_ADDITIVE);
    assert_int_equal(rig->swapchain_size.width, RIG_WIDTH);
    assert_int_equal(state_of(bench).phase, HEADSET_CONNECTED);
    assert_contains(bench->notices, "connecting to 2001:db8::7, port 8300\n");
    assert_contains(bench->notices, "connected: Test headset on Stand-in 1.2.3, additive display. If the "
                                    "headset shows nothing, try --codec h264 or --no-depth\n");
    bench_stop(bench);
    assert_int_equal(rig->link.tries, 1);
    assert_int_equal(rig->link.sessions_without_link, 0);
    assert_int_equal(rig->sessions_ended, 1);
    assert_int_equal(rig->link.disconnect_requests, 1);
}

BENCH_TEST(a_listener_waits_for_a_player_and_then_for_the_next) {
    bench->options.remoting = LISTENER;
    rig->link.is_silent = true;
    start_without_waiting(bench);
    bench_step(bench);
    assert_string_equal(state_of(bench).headline, "listening on 192.0.2.1, ports 9000 and 9001");
    assert_true(rig->link.is_listener);
    assert_string_equal(rig->link.host, "192.0.2.1");
    assert_int_equal(rig->link.port, 9000);
    assert_int_equal(rig->link.transport_port, 9001);
    assert_int_equal(rig->link.codec, 1);
    rig->link.is_silent = false;

    // The specification leaves open whether a runtime goes on listening by itself.
    for (int by_itself = 0; by_itself < 2; by_itself++) {
        earn_trust(bench);
        rig->link.keeps_listening = by_itself;
        drop_now(rig, RIG_REASON_PLAYER_LEFT);
        assert_true(bench_frame(bench).focus_lost);
        assert_int_equal(rig->link.connections, 2 + by_itself);
        assert_int_equal(rig->link.tries, 2);
    }
    rig->link.is_silent = true;
    drop_now(rig, RIG_REASON_PLAYER_LEFT);
    step_until(bench, HEADSET_COMING);
    bench_stop(bench);
    assert_int_equal(rig->link.disconnect_requests, 1);
}

BENCH_TEST(a_refusal_is_told_once_and_retried_ever_more_slowly) {
    rig->link.refusal = RIG_REASON_REFUSED;
    start_without_waiting(bench);
    double started_at = clock_now();
    while (rig->link.tries < 4) {
        assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    }
    assert_true(clock_now() - started_at >= 0.25 + 0.5 + 1);
    step_until(bench, HEADSET_AWAY);
    assert_contains(state_of(bench).headline, "no connection yet; next try in ");
    assert_contains(state_of(bench).detail, "open the Holographic Remoting Player");
    const char *told = strstr(bench->notices, "no connection yet: the headset refused the connection");
    require(told);
    assert_contains(told, "Next try in 0.25 s");
    assert_null(strstr(told + 1, "no connection yet"));

    rig->link.refusal = 0;
    bench_frame(bench);
    assert_null(strstr(bench->notices, "is back"));
    assert_int_equal(rig->instances_created, 1);
}

BENCH_TEST(a_first_try_that_cannot_succeed_ends_it) {
    rig->link.refusal = RIG_REASON_VERSION_MISMATCH;
    start_without_waiting(bench);
    assert_contains(step_until_failure(bench).message,
                    "cannot connect to headset.invalid: the player and the "
                    "runtime have no remoting version in common");
    bench_stop(bench);

    rig_break(rig, "xrRemotingConnectMSFT", (XrResult)-1000065001);
    start_without_waiting(bench);
    assert_contains(step_until_failure(bench).message, "try --codec h264");
    bench_stop(bench);

    rig->link.refusal = RIG_REASON_PORT_BUSY;
    bench->options.remoting = LISTENER;
    start_without_waiting(bench);
    assert_contains(step_until_failure(bench).message, "cannot listen on 192.0.2.1: the port");
}

BENCH_TEST(after_a_connection_no_reason_is_final) {
    rig->offer.is_remoting = true;
    bench_start(bench);
    rig->link.refusal = RIG_REASON_VERSION_MISMATCH;
    drop_now(rig, 0);
    while (rig->link.tries < 3) {
        assert_int_equal(bench_step(bench), HOST_NO_FRAME);
    }
    assert_contains(bench->notices, "lost the headset, and waiting for it: the connection was lost");
    assert_contains(bench->notices, "still waiting for the headset: the player and the runtime have no");
    rig->link.refusal = 0;
    bench_frame(bench);
}

BENCH_TEST(a_session_that_always_fails_on_a_good_link_ends_it) {
    rig->offer.no_srgb_format = true;
    start_without_waiting(bench);
    assert_contains(step_until_failure(bench).message, "no 8-bit sRGB");
    assert_int_equal(rig->link.tries, 1);
}

BENCH_TEST(a_lost_device_or_runtime_is_started_afresh) {
    rig->offer.is_remoting = true;
    bench_start(bench);
    drop_now(rig, RIG_REASON_DEVICE_LOST);
    earn_trust(bench);
    assert_int_equal(rig->instances_created, 2);
    assert_contains(bench->notices, "update the graphics driver");
    rig_push_event(rig, (RigEvent){.type = XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING});
    earn_trust(bench);
    assert_int_equal(rig->instances_created, 3);
    assert_int_equal(rig->link.connections, 3);
}

BENCH_TEST(a_reason_that_comes_late_is_still_told) {
    rig->offer.is_remoting = true;
    bench_start(bench);
    rig->link.loss = RIG_LOSS_LATE;
    drop_now(rig, RIG_REASON_PLAYER_LEFT);
    earn_trust(bench);
    assert_contains(bench->notices, "XR_ERROR_SESSION_LOST");
    assert_contains(bench->notices, "the player closed the link");
    assert_int_equal(rig->link.connections, 2);
}

BENCH_TEST(a_drop_at_any_call_while_a_session_opens_is_survived) {
    start_without_waiting(bench);
    earn_trust(bench);
    uint32_t handles = rig->live_handles;
    for (uint32_t call = 1; strcmp(rig->link.dropped_in, "xrEndFrame") != 0; call++) {
        require(call < 100);
        rig->link.loss = (RigLoss)(call % RIG_LOSS_COUNT);
        rig->link.drop_after_calls = call;
        rig_push_state(rig, XR_SESSION_STATE_LOSS_PENDING);
        bench_step(bench);
        bench_frame(bench);
        assert_int_equal(rig->link.drop_after_calls, 0);
        assert_int_equal(earn_trust(bench).blend, BLEND_ADDITIVE);
        assert_int_equal(rig->swapchain_size.width, RIG_WIDTH);
        assert_int_equal(rig->live_handles, handles);
        assert_int_equal(rig->link.connections, 1 + call);
    }
    assert_true(rig->link.connections > 20);
    assert_int_equal(rig->instances_created, 1);
}

// The last on the bench: with no instance to destroy, the loader keeps the list of extensions that it read.
BENCH_TEST(the_remoting_runtime_is_not_used_unasked_nor_another_in_its_place) {
    Error error = {0};
    rig->offer.is_remoting = true;
    assert_null(xr_host_create(&(XrHostOptions){0}, &error));
    assert_int_equal(error.code, ERROR_UNAVAILABLE);
    assert_contains(error.message, "give --remote");
    assert_int_equal(rig->link.tries, 0);

    rig->offer.is_remoting = false;
    bench->options.remoting = LISTENER;
    assert_false(bench_try_start(bench, &error));
    assert_contains(error.message, "Holographic Remoting runtime");
    assert_int_equal(rig->instances_created, 1);
}

TEST(every_reason_has_a_sentence_of_its_own_with_a_remedy) {
    static char causes[RIG_REASON_COUNT][MESSAGE_SIZE];
    Error error;
    for (int reason = 0; reason < RIG_REASON_COUNT; reason++) {
        xr_remoting_explain(reason, &error);
        const char *number = strstr(error.message, " (reason ");
        require(number && strstr(number, "); "));
        assert_true(number - error.message > 15 && strlen(strstr(number, "); ")) > 20);
        memcpy(causes[reason], error.message, (size_t)(number - error.message));
        for (int earlier = 0; earlier < reason; earlier++) {
            assert_string_not_equal(causes[earlier], causes[reason]);
        }
    }
    xr_remoting_explain(RIG_REASON_COUNT, &error);
    assert_contains(error.message, "unknown reason (reason 29); restart");
    xr_remoting_explain(-1, &error);
    assert_int_equal(error.code, ERROR_UNAVAILABLE);
}

TEST(each_way_of_lacking_the_runtime_has_its_advice) {
    static const struct {
        RemotingCircumstances circumstances;
        const char *advice;
    } CASES[] = {
        {{.has_other_runtime = true}, "exists only for Windows"},
        {{.is_windows = true}, "its folder 'remoting'; run install-remoting.ps1"},
        {{.is_windows = true, .has_other_runtime = true}, "the active OpenXR runtime is another one"},
        {{.is_windows = true, .is_elevated = true}, "without administrator rights"},
        {{true, true, "C:/a.json", true}, "as administrator, so the OpenXR loader ignores C:/a.json"},
        {{true, false, "C:/a.json", true}, "C:/a.json leads to an OpenXR runtime that is not"},
        {{true, false, "C:/a.json", false}, "the runtime in C:/a.json could not be loaded"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        Error error;
        xr_remoting_explain_absence(&CASES[i].circumstances, &error);
        assert_contains(error.message, CASES[i].advice);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(it_waits_for_the_link_before_it_asks_about_the_headset),
        bench_test(a_listener_waits_for_a_player_and_then_for_the_next),
        bench_test(a_refusal_is_told_once_and_retried_ever_more_slowly),
        bench_test(a_first_try_that_cannot_succeed_ends_it),
        bench_test(after_a_connection_no_reason_is_final),
        bench_test(a_session_that_always_fails_on_a_good_link_ends_it),
        bench_test(a_lost_device_or_runtime_is_started_afresh),
        bench_test(a_reason_that_comes_late_is_still_told),
        bench_test(a_drop_at_any_call_while_a_session_opens_is_survived),
        bench_test(the_remoting_runtime_is_not_used_unasked_nor_another_in_its_place),
        cmocka_unit_test(every_reason_has_a_sentence_of_its_own_with_a_remedy),
        cmocka_unit_test(each_way_of_lacking_the_runtime_has_its_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
