// The room through the cameras of an opaque headset.
#include "bench.h"

static void assert_shows_room(Bench *bench, bool shows) {
    FrameInput input = bench_frame(bench);
    const RigFrame *frame = &bench->rig->frame;
    assert_int_equal(input.blend, shows ? BLEND_ALPHA : BLEND_OPAQUE);
    assert_int_equal(frame->blend_mode, XR_ENVIRONMENT_BLEND_MODE_OPAQUE);
    assert_int_equal(frame->layer_count, shows ? 2 : 1);
    assert_int_equal(frame->shows_room, shows);
    assert_int_equal(frame->layer_flags, shows ? XR_COMPOSITION_LAYER_BLEND_TEXTURE_SOURCE_ALPHA_BIT : 0);
}

static void change_state(Rig *rig, XrPassthroughStateChangedFlagsFB flags) {
    rig_push_event(rig, (RigEvent){.type = XR_TYPE_EVENT_DATA_PASSTHROUGH_STATE_CHANGED_FB,
                                   .passthrough_change = flags});
}

BENCH_TEST(passthrough_lies_beneath_a_transparent_picture) {
    rig->offer.has_passthrough = true;
    rig->capture = true;
    bench_start(bench);
    assert_shows_room(bench, true);
    assert_int_equal(rig->frame.colors[0][0][0].a, 0);
    assert_contains(xr_host_description(bench->host), "alpha display");
    assert_string_equal(bench->notices, "");
}

BENCH_TEST(a_display_that_is_see_through_itself_needs_none) {
    rig->offer =
        (RigOffer){.has_passthrough = true,
                   .blend_modes = {XR_ENVIRONMENT_BLEND_MODE_OPAQUE, XR_ENVIRONMENT_BLEND_MODE_ALPHA_BLEND}};
    bench_start(bench);
    assert_int_equal(rig->passthroughs_created, 0);
    assert_int_equal(rig->frame.layer_count, 1);
    assert_int_equal(rig->frame.blend_mode, XR_ENVIRONMENT_BLEND_MODE_ALPHA_BLEND);
}

BENCH_TEST(a_failure_to_start_it_leaves_the_backdrop_and_a_warning) {
    static const struct {
        RigOffer offer;
        const char *failing, *reason;
    } CASES[] = {
        {{.no_cameras = true}, "", "switched off in the runtime's settings"},
        {{.missing_function = "xrDestroyPassthroughLayerFB"}, "", "lacks xrDestroyPassthroughLayerFB"},
        {{0}, "xrCreatePassthroughFB", "xrCreatePassthroughFB failed with XR_ERROR_NOT_PERMITTED"},
        {{0}, "xrCreatePassthroughLayerFB", "xrCreatePassthroughLayerFB failed"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        rig->offer = CASES[i].offer;
        rig->offer.has_passthrough = true;
        rig_break(rig, CASES[i].failing, XR_ERROR_NOT_PERMITTED_PASSTHROUGH_FB);
        bench_start(bench);
        assert_shows_room(bench, false);
        assert_contains(bench->notices, "going without XR_FB_passthrough");
        assert_contains(bench->notices, CASES[i].reason);
        assert_contains(xr_host_description(bench->host), "opaque display");
        bench_stop(bench);
    }
}

BENCH_TEST(the_backdrop_stands_in_while_it_is_out_of_order) {
    rig->offer.has_passthrough = true;
    bench_start(bench);
    change_state(rig, XR_PASSTHROUGH_STATE_CHANGED_RECOVERABLE_ERROR_BIT_FB);
    assert_shows_room(bench, false);
    change_state(rig, XR_PASSTHROUGH_STATE_CHANGED_RESTORED_ERROR_BIT_FB);
    assert_shows_room(bench, true);

    change_state(rig, XR_PASSTHROUGH_STATE_CHANGED_REINIT_REQUIRED_BIT_FB);
    assert_shows_room(bench, true);
    assert_int_equal(rig->passthroughs_created, 2);

    change_state(rig, XR_PASSTHROUGH_STATE_CHANGED_NON_RECOVERABLE_ERROR_BIT_FB);
    change_state(rig, XR_PASSTHROUGH_STATE_CHANGED_RESTORED_ERROR_BIT_FB);
    assert_shows_room(bench, false);
    assert_contains(bench->notices, "going without XR_FB_passthrough: the runtime says that it has failed");
}

BENCH_TEST(a_layer_that_the_runtime_refuses_costs_one_frame) {
    rig->offer.has_passthrough = true;
    bench_start(bench);
    rig->refuses_passthrough_layer = true;
    uint32_t ended = rig->frames_ended;
    bench_frame(bench);
    assert_int_equal(rig->frames_ended, ended);
    assert_shows_room(bench, false);
    assert_int_equal(rig->instances_created, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(passthrough_lies_beneath_a_transparent_picture),
        bench_test(a_display_that_is_see_through_itself_needs_none),
        bench_test(a_failure_to_start_it_leaves_the_backdrop_and_a_warning),
        bench_test(the_backdrop_stands_in_while_it_is_out_of_order),
        bench_test(a_layer_that_the_runtime_refuses_costs_one_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
