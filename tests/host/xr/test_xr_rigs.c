// The rigs themselves can fail.
#include "host/xr/actions.h"
#include "host/xr/runtime.h"
#include "rig_file.h"
#include "support/process.h"
#include "support/testing.h"

static const char WITH_XR_VALIDATION[] = SOURCE_DIR "/tests/host/xr/with-xr-validation";
static const char IF_MONADO[] = SOURCE_DIR "/tests/host/xr/if-monado";

// Ignores the result, so that only the layer's message can fail it.
static int get_system(XrStructureType type) {
    rig_reset();
    Runtime runtime = {0};
    Error error = {0};
    bool opened = xr_runtime_open(&runtime, &error);
    if (opened) {
        XrSystemGetInfo info = {.type = type, .formFactor = XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
        xrGetSystem(runtime.instance, &info, &runtime.system);
    }
    xr_runtime_close(&runtime);
    return opened ? 0 : 2;
}

static void the_validation_layer_fails_a_wrong_structure_type(void **state) {
    const char *program = *state;
    ProcessResult result = process_run(ARGUMENTS(WITH_XR_VALIDATION, program, "right"));
    assert_int_equal(result.status, 0);
    process_result_free(&result);

    result = process_run(ARGUMENTS(WITH_XR_VALIDATION, program, "wrong"));
    assert_int_equal(result.status, 1);
    assert_contains(result.errors, "VUID-XrSystemGetInfo-type-type");
    process_result_free(&result);
}

TEST(the_stand_in_objects_to_another_profiles_path) {
    const Rig *rig = rig_reset();
    Runtime runtime = {0};
    ActionSet set;
    Binding binding = {.device = "/user/hand/left", .component = "trigger/value"};
    Error error = {0};
    require(xr_runtime_open(&runtime, &error) && xr_action_set_create(&set, runtime.instance, &error) &&
            xr_action_create(&set, XR_ACTION_TYPE_FLOAT_INPUT, "pinch", "Pinch", &binding.action, &error));
    xr_action_set_bind(&set, "/interaction_profiles/oculus/touch_controller", &binding, 1, &error);
    assert_string_equal(rig->violation, "");
    xr_action_set_bind(&set, "/interaction_profiles/microsoft/hand_interaction", &binding, 1, &error);
    assert_contains(rig->violation, "profile_has");
    xr_runtime_close(&runtime);
}

TEST(a_missing_monado_is_a_skip_but_in_ci_a_failure) {
    for (int in_ci = 0; in_ci < 2; in_ci++) {
        ProcessOptions options = {.environment =
                                      ARGUMENTS("XDG_CACHE_HOME=/nonexistent", in_ci ? "CI=true" : "CI")};
        ProcessResult result = process_run_with(ARGUMENTS(IF_MONADO, "true"), options);
        assert_int_equal(result.status, in_ci ? 1 : EXIT_SKIPPED);
        assert_contains(result.errors, "--unpack");
        process_result_free(&result);
    }
}

int main(int count, char **arguments) {
    if (count > 1) {
        return get_system(strcmp(arguments[1], "right") == 0 ? XR_TYPE_SYSTEM_GET_INFO : XR_TYPE_VIEW);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_validation_layer_fails_a_wrong_structure_type, arguments[0]),
        cmocka_unit_test(the_stand_in_objects_to_another_profiles_path),
        cmocka_unit_test(a_missing_monado_is_a_skip_but_in_ci_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
