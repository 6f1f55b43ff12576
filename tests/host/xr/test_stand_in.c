// The stand-in rejects by itself what the specification forbids: no validation layer runs here.
#include "host/xr/instance.h"
#include "rig_file.h"
#include "support/testing.h"

typedef struct Trial {
    Rig *rig;
    XrHostOptions options;
    Instance *instance;
    XrInstance handle;
    XrSystemId system;
    XrSession session;
} Trial;

static int set_up(void **state) {
    Trial *trial = *state;
    *trial = (Trial){.rig = rig_reset(),
                     .options.remoting = {REMOTING_CONNECT, "headset.invalid", 8265, 20000, CODEC_ANY, NULL}};
    trial->rig->offer.is_remoting = true;
    Error error = {0};
    trial->instance = xr_instance_open(&trial->options, &error);
    assert_string_equal(error.message, "");
    require(trial->instance);
    trial->handle = trial->instance->runtime.instance;
    trial->system = trial->instance->runtime.system;
    return 0;
}

static int tear_down(void **state) {
    Trial *trial = *state;
    if (trial->session) {
        xrDestroySession(trial->session);
    }
    xr_instance_close(trial->instance);
    assert_string_equal(trial->rig->violation, "");
    assert_int_equal(trial->rig->live_handles, 0);
    return 0;
}

#define assert_rejected(trial, call, result)                                                                 \
    do {                                                                                                     \
        assert_string_equal((trial)->rig->violation, "");                                                    \
        assert_int_equal(call, result);                                                                      \
        assert_string_not_equal((trial)->rig->violation, "");                                                \
        (trial)->rig->violation[0] = 0;                                                                      \
    } while (0)

static void start_link(Trial *trial) {
    Instance *instance = trial->instance;
    require(xr_remoting_start(&instance->remoting, &instance->runtime, &trial->options.remoting, true,
                              &(Error){0}));
}

static void wait_for_link(Trial *trial) {
    Instance *instance = trial->instance;
    for (int poll = 0; instance->remoting.link != LINK_UP; poll++) {
        require(poll < 10 && xr_remoting_poll(&instance->remoting, &instance->runtime, &(Error){0}));
    }
}

static XrResult create_session(Trial *trial) {
    XrSessionCreateInfo info = {XR_TYPE_SESSION_CREATE_INFO, trial->instance->graphics->session_binding, 0,
                                trial->system};
    return xrCreateSession(trial->handle, &info, &trial->session);
}

static void open_session(Trial *trial) {
    start_link(trial);
    wait_for_link(trial);
    assert_int_equal(create_session(trial), XR_SUCCESS);
}

static XrResult create_space(const Trial *trial, XrReferenceSpaceType type, XrSpace *out_space) {
    XrReferenceSpaceCreateInfo info = {XR_TYPE_REFERENCE_SPACE_CREATE_INFO, NULL, type, XR_POSE_IDENTITY};
    return xrCreateReferenceSpace(trial->session, &info, out_space);
}

static void a_wrong_structure_type_is_rejected(void **state) {
    Trial *trial = *state;
    static union {
        XrStructureType type;
        XrEventDataBuffer room;
    } wrong_one = {XR_TYPE_HAPTIC_VIBRATION};
    void *wrong = &wrong_one;
    void *out = &(uint64_t){0};
    const Remoting *remoting = &trial->instance->remoting;
    XrInstance instance = trial->handle;
    XrSystemId system = trial->system;
#define WRONG(call) assert_rejected(trial, call, XR_ERROR_VALIDATION_FAILURE)
    WRONG(xrGetInstanceProperties(instance, wrong));
    WRONG(xrGetSystem(instance, wrong, out));
    WRONG(xrGetSystemProperties(instance, system, wrong));
    WRONG(xrEnumerateViewConfigurationViews(instance, system, XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, 1,
                                            out, wrong));
    WRONG(xrPollEvent(instance, wrong));
    WRONG(xrCreateActionSet(instance, wrong, out));
    WRONG(xrCreateAction(trial->instance->actions.handle, wrong, out));
    WRONG(xrSuggestInteractionProfileBindings(instance, wrong));
    WRONG(remoting->set_properties(instance, system, wrong));
    WRONG(remoting->connect(instance, system, wrong));
    WRONG(remoting->listen(instance, system, wrong));
    WRONG(remoting->disconnect(instance, system, wrong));
    WRONG(xrCreateSession(instance, wrong, out));

    open_session(trial);
    XrSession session = trial->session;
    XrSpace space = XR_NULL_HANDLE;
    assert_int_equal(create_space(trial, XR_REFERENCE_SPACE_TYPE_LOCAL, &space), XR_SUCCESS);
    WRONG(xrBeginSession(session, wrong));
    WRONG(xrCreateReferenceSpace(session, wrong, out));
    WRONG(xrCreateActionSpace(session, wrong, out));
    WRONG(xrCreateSwapchain(session, wrong, out));
    WRONG(xrAttachSessionActionSets(session, wrong));
    WRONG(xrSyncActions(session, wrong));
    WRONG(xrGetActionStatePose(session, wrong, wrong));
    WRONG(xrGetActionStateFloat(session, wrong, wrong));
    WRONG(xrLocateSpace(space, space, 1, wrong));
    WRONG(xrLocateViews(session, wrong, wrong, 0, out, NULL));
    WRONG(xrWaitFrame(session, NULL, wrong));
    WRONG(xrBeginFrame(session, wrong));
    WRONG(xrEndFrame(session, wrong));
}

static void a_dead_handle_is_rejected_and_live_ones_are_counted(void **state) {
    Trial *trial = *state;
    uint32_t handles = trial->rig->live_handles;
    open_session(trial);
    XrSession old_session = trial->session;
    XrSpace old_space = XR_NULL_HANDLE;
    assert_int_equal(create_space(trial, XR_REFERENCE_SPACE_TYPE_LOCAL, &old_space), XR_SUCCESS);
    assert_int_equal(trial->rig->live_handles, handles + 2);
    assert_int_equal(xrDestroySession(old_session), XR_SUCCESS);
    assert_int_equal(trial->rig->live_handles, handles);

    XrSpace space = XR_NULL_HANDLE;
    XrSpaceLocation location = {.type = XR_TYPE_SPACE_LOCATION};
    assert_int_equal(create_session(trial), XR_SUCCESS);
    assert_int_equal(create_space(trial, XR_REFERENCE_SPACE_TYPE_LOCAL, &space), XR_SUCCESS);
    assert_int_equal(xrLocateSpace(space, space, 1, &location), XR_SUCCESS);
#define DEAD(call) assert_rejected(trial, call, XR_ERROR_HANDLE_INVALID)
    DEAD(xrLocateSpace(old_space, space, 1, &location));
    DEAD(xrLocateSpace(space, old_space, 1, &location));
    DEAD(xrLocateSpace((XrSpace)trial->session, space, 1, &location));
    DEAD(xrDestroySpace(old_space));
    DEAD(xrBeginFrame(old_session, NULL));
    DEAD(xrEndSession(old_session));
    DEAD(xrDestroySession(old_session));
    DEAD(xrAcquireSwapchainImage((XrSwapchain)space, NULL, &(uint32_t){0}));
}

static void a_wrong_call_order_is_rejected(void **state) {
    Trial *trial = *state;
    const Remoting *remoting = &trial->instance->remoting;
    XrRemotingConnectInfoMSFT info = {XR_TYPE_REMOTING_CONNECT_INFO_MSFT, NULL, "headset.invalid", 8265, 0};
    assert_rejected(trial, remoting->connect(trial->handle, trial->system, &info),
                    XR_ERROR_CALL_ORDER_INVALID);
    start_link(trial);
    assert_rejected(trial, remoting->connect(trial->handle, trial->system, &info),
                    XR_ERROR_REMOTING_NOT_DISCONNECTED_MSFT);
    assert_rejected(trial, create_session(trial), XR_ERROR_CALL_ORDER_INVALID);

    wait_for_link(trial);
    assert_int_equal(create_session(trial), XR_SUCCESS);
    assert_rejected(trial, xrBeginFrame(trial->session, NULL), XR_ERROR_SESSION_NOT_RUNNING);
    ActionSet set = trial->instance->actions;
    Error error;
    assert_rejected(
        trial, xr_action_set_sync(&(ActionSet){set.instance, trial->session, set.handle}, &(bool){0}, &error),
        false);
    require(xr_action_set_attach(&set, trial->session, &error));
    XrAction action = XR_NULL_HANDLE;
    assert_rejected(
        trial, xr_action_create(&set, XR_ACTION_TYPE_FLOAT_INPUT, "late", "Late", &action, &error), false);
}

static void it_has_placeholders_and_loses_a_session_until_it_is_connected(void **state) {
    Trial *trial = *state;
    Runtime *runtime = &trial->instance->runtime;
    Error error;
    require(xr_runtime_describe_headset(runtime, &error));
    assert_string_equal(runtime->offer.headset, "Placeholder");
    assert_int_equal(runtime->offer.blend_modes[0], BLEND_OPAQUE);
    assert_false(xr_runtime_has(runtime, FEATURE_EYE_GAZE));
    assert_int_equal(create_session(trial), XR_SUCCESS);
    union {
        XrEventDataBuffer buffer;
        XrEventDataSessionStateChanged change;
    } event = {{.type = XR_TYPE_EVENT_DATA_BUFFER}};
    assert_int_equal(xrPollEvent(trial->handle, &event.buffer), XR_SUCCESS);
    assert_int_equal(event.change.state, XR_SESSION_STATE_LOSS_PENDING);
    xrDestroySession(trial->session);

    open_session(trial);
    require(xr_runtime_describe_headset(runtime, &error));
    assert_int_equal(runtime->offer.blend_mode_count, 1);
    assert_int_equal(runtime->offer.blend_modes[0], BLEND_ADDITIVE);
    assert_true(xr_runtime_has(runtime, FEATURE_EYE_GAZE));
    assert_false(xr_runtime_has(runtime, FEATURE_EXT_HAND_INTERACTION));
    XrSpace space = XR_NULL_HANDLE;
    assert_int_equal(create_space(trial, XR_REFERENCE_SPACE_TYPE_UNBOUNDED_MSFT, &space), XR_SUCCESS);
    assert_rejected(trial, create_space(trial, XR_REFERENCE_SPACE_TYPE_STAGE, &space),
                    XR_ERROR_REFERENCE_SPACE_UNSUPPORTED);
}

int main(void) {
    Trial trial;
#define TRIAL(name) cmocka_unit_test_prestate_setup_teardown(name, set_up, tear_down, &trial)
    const struct CMUnitTest tests[] = {
        TRIAL(a_wrong_structure_type_is_rejected),
        TRIAL(a_dead_handle_is_rejected_and_live_ones_are_counted),
        TRIAL(a_wrong_call_order_is_rejected),
        TRIAL(it_has_placeholders_and_loses_a_session_until_it_is_connected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
