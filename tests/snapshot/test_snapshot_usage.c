#include "base/array.h"
#include "snapshot/shot.h"
#include "support/scratch.h"

static void assert_refused(const char *const *arguments, const char *const *environment, int status,
                           const char *message) {
    ProcessResult result = process_run_with(arguments, (ProcessOptions){.environment = environment});
    assert_contains(result.errors, message);
    assert_int_equal(result.status, status);
    process_result_free(&result);
}

TEST(mistakes_are_named_and_leave_no_picture) {
    Path folder = scratch_create();
    Path out = scratch_path(&folder, "out.png");
    Path typo = scratch_write(&folder, "typo.txt", "wait 0\nzom\n");
    Path absent = scratch_write(&folder, "absent.txt", "select nobody\n");
    const struct {
        const char *option, *value;
        int status;
        const char *message;
    } cases[] = {
        {"--size", "640", 2, "WIDTHxHEIGHT"},
        {"--size", "0x0", 2, "WIDTHxHEIGHT"},
        {"--size", "64x-64", 2, "WIDTHxHEIGHT"},
        {"--size", "4294967396x100", 2, "WIDTHxHEIGHT"},
        {"-o", "out.jpg", 2, "writes PNG"},
        {"--device", "quest", 2, "hololens2"},
        {"--room", typo.text, 1, "typo.txt: line 1: not valid JSON"},
        {"--script", typo.text, 1, "typo.txt: line 2: unknown command `zom`"},
        {"--script", absent.text, 1, "absent.txt: line 1: `select nobody`: the graph has no frame"},
        {"--events", "/dev/full", 1, "/dev/full: cannot write"},
        {"--events", folder.text, 1, "cannot write"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(
            ARGUMENTS(FLAMEWALK, "snapshot", SHOP_PROFILE, "-o", out.text, cases[i].option, cases[i].value),
            NULL, cases[i].status, cases[i].message);
    }
    assert_refused(ARGUMENTS(FLAMEWALK, "snapshot", "-o", out.text), NULL, 2, "FILE");
    assert_refused(ARGUMENTS(FLAMEWALK, "demo", "nothing"), NULL, 2, "site-builder");
    assert_int_equal(scratch_count_files(&folder), 2);
    scratch_remove(&folder);
}

TEST(an_input_is_never_overwritten) {
    Path folder = scratch_create();
    Path profile = scratch_write(&folder, "precious", "recording");
    assert_refused(ARGUMENTS(FLAMEWALK, "snapshot", profile.text, "-o", profile.text), NULL, 2,
                   "would overwrite");
    assert_refused(ARGUMENTS(FLAMEWALK, "view", profile.text, "--events", profile.text), NULL, 2,
                   "would overwrite");
    char *contents = scratch_read(&profile);
    assert_string_equal(contents, "recording");
    free(contents);
    scratch_remove(&folder);
}

TEST(what_is_missing_comes_with_what_to_do) {
    const char *const *no_driver = ARGUMENTS("VK_DRIVER_FILES=/none.json", "VK_ICD_FILENAMES=/none.json");
    const char *const *nothing = ARGUMENTS("XR_RUNTIME_JSON=/none.json", "DISPLAY", "WAYLAND_DISPLAY");
    assert_refused(ARGUMENTS(FLAMEWALK, "snapshot", SHOP_PROFILE, "-o", "/dev/null"), no_driver, 1,
                   "mesa-vulkan-drivers");
    assert_refused(ARGUMENTS(FLAMEWALK, "view", SHOP_PROFILE, "--display", "xr"), nothing, 1,
                   "OpenXR runtime");
    assert_refused(ARGUMENTS(FLAMEWALK, SHOP_PROFILE), nothing, 1, "flamewalk snapshot");
}

TEST(a_room_file_decides_where_the_graph_hangs) {
    Path folder = scratch_create();
    Path room = scratch_write(&folder, "room.json",
                              "{\"version\": 1, \"surfaces\": [{\"kind\": \"wall\", \"center\": [5, 1.2, 0],"
                              "\"normal\": [-1, 0, 0], \"size\": [2.6, 2.4]}]}");
    Shot shot = shot_take("ray 3 1.2 0 at 5 1.12 0.3\nclick\n",
                          ARGUMENTS(SHOP_PROFILE, "--room", room.text, "--size", "320x180"));
    assert_near(json_number(shot_event(&shot, "place"), "width"), 2.4, 1e-3);
    assert_string_equal(json_string(shot_event(&shot, "select"), "name"), "renderPage");
    assert_true(image_find(&shot.image, (Color){24, 28, 39, 255}, 2).count > 1000);
    shot_free(&shot);
    scratch_remove(&folder);
}

TEST(the_demo_is_a_real_recording_with_no_path_of_its_maker) {
    Shot shot = shot_take("select buildSite\n", ARGUMENTS("--demo", "site-builder", "--size", "320x180"));
    const cJSON *event = shot_event(&shot, "select");
    assert_true(json_number(event, "total_samples") > 1000);
    assert_contains(json_string(event, "file"), "file:///site-builder/");
    shot_free(&shot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_and_leave_no_picture),
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(what_is_missing_comes_with_what_to_do),
        cmocka_unit_test(a_room_file_decides_where_the_graph_hangs),
        cmocka_unit_test(the_demo_is_a_real_recording_with_no_path_of_its_maker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
