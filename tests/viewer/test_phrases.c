#include "viewer/rig.h"

TEST(a_phrase_acts_on_what_is_gazed_at) {
    Rig *rig = rig_create(sample_profile(SMALL_PROFILE));
    rig_command(rig, "select lex");
    rig_look(rig, rig_point(rig, 0.85F, 2));
    rig_wait(rig, 0.4);
    rig_command(rig, "say Pin this.");
    require(rig->viewer->scene.pin_count == 1);
    assert_int_equal(rig->viewer->scene.pins[0].figures.total, 100);
    rig_command(rig, "say zoom in");
    assert_true(rig_view(rig).range.length == 100);
    rig_command(rig, "say go back");
    assert_true(rig_view(rig).range.length == 1000);
    rig_destroy(rig);
}

TEST(a_phrase_that_does_not_apply_is_answered) {
    Rig *rig = rig_create(sample_profile(SMALL_PROFILE));
    rig_command(rig, "say what changed");
    assert_string_equal(rig->viewer->notice, "“what changed” does not apply just now.");
    rig_command(rig, "say pin this");
    assert_string_equal(rig->viewer->notice, "Point at a frame, and then say “pin this”.");
    rig_destroy(rig);
}

TEST(the_bar_shows_phrases_only_while_the_headset_listens) {
    Rig *rig = rig_create(sample_profile(SMALL_PROFILE));
    rig_step(rig);
    size_t silent = rig->frame.list->glyph_count;
    rig->input.hears_speech = true;
    rig_step(rig);
    assert_true(rig->frame.list->glyph_count > silent + strlen("zoomingobackpinthis"));
    rig_destroy(rig);
}

TEST(every_listed_phrase_names_its_own_command) {
    const char *phrases[COMMAND_COUNT];
    uint32_t count = viewer_list_phrases(phrases, COMMAND_COUNT);
    require(count >= 4);
    for (uint32_t i = 0; i < count; i++) {
        assert_ptr_equal(command_get(command_with_phrase(phrases[i]))->phrase, phrases[i]);
    }
    Error error;
    assert_false(viewer_check_command("say zoom inside", &error));
    assert_false(viewer_check_command("say", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_phrase_acts_on_what_is_gazed_at),
        cmocka_unit_test(a_phrase_that_does_not_apply_is_answered),
        cmocka_unit_test(the_bar_shows_phrases_only_while_the_headset_listens),
        cmocka_unit_test(every_listed_phrase_names_its_own_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
