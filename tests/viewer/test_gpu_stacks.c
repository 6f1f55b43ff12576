// All input here is synthetic.
#include "formats/loading.h"
#include "viewer/rig.h"

#define LAUNCH "app;41;py::step;nn::launch;ioctl;sys_ioctl_[k];-;a.cl_[G];"

static Rig *gpu_rig(void) {
    return rig_create(load_cleanly(text_bytes(
        LAUNCH
        "blur_[G];send_[g];sbid_[g];0x10_[g] 300\n" LAUNCH "blur_[G];send_[g];send_[g];0x10_[g] 100\n" LAUNCH
        "blur_[G];mov_[g];sbid_[g];0x20_[g] 150\n" LAUNCH "blur_[G] 50\n" LAUNCH
        "sum_[G];add_[g];active_[g];0x30_[g] 280\n" LAUNCH "sum_[G];add_[g];sbid_[g];0x40_[g] 120\n")));
}

static const char *breakdown_of(Rig *rig, const char *command) {
    static char text[512];
    rig_command(rig, command);
    const CardStalls *stalls = &rig->viewer->selected_card.text.stalls;
    text[0] = '\0';
    for (const StallRow *row = stalls->rows; row < stalls->rows + stalls->count; row++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s %s", used ? ", " : "", row->reason->name,
                 row->samples.text);
    }
    return text;
}

TEST(a_card_breaks_its_samples_down_by_reason) {
    Rig *rig = gpu_rig();
    assert_string_equal(breakdown_of(rig, "select blur_[G]"), "sbid 450, send 100, none 50");
    const CardText *text = &rig->viewer->selected_card.text;
    assert_string_equal(text->stalls.rows[0].share_text.text, "75.0%");
    assert_contains(text->remarks[0].text, "stall samples, not CPU time");
    assert_string_equal(breakdown_of(rig, "select sum_[G]"), "active 280, sbid 120");
    assert_string_equal(breakdown_of(rig, "select py::step"), "sbid 570, active 280, send 100, none 50");
    assert_string_equal(breakdown_of(rig, "select 0x40_[g]"), "sbid 120");
    rig_command(rig, "hide ^mov");
    assert_string_equal(breakdown_of(rig, "select blur_[G]"), "sbid 300, send 100, none 50");
    rig_command(rig, "invert");
    assert_string_equal(breakdown_of(rig, "select sum_[G]"), "active 280");
    rig_destroy(rig);
}

static const char *legend_of(const Rig *rig) {
    static char text[512];
    const Palette *palette = &rig->viewer->palette;
    text[0] = '\0';
    for (uint32_t i = 0; i < palette->legend_count; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s", used ? ", " : "", palette->legend[i].name);
        for (uint32_t other = 0; other < i; other++) {
            assert_memory_not_equal(&palette->legend[i].color, &palette->legend[other].color, sizeof(Color));
        }
    }
    return text;
}

TEST(each_layer_has_a_colour_and_the_divider_is_a_line) {
    Rig *rig = gpu_rig();
    assert_string_equal(
        legend_of(rig),
        "Python, C++, C, kernel, divider, GPU source, GPU instruction, stall reason, command");
    for (uint32_t i = 0; i < rig->profile.frame_count; i++) {
        assert_int_equal(rig->viewer->palette.of_frame[i].is_divider,
                         strcmp(rig->profile.frames[i].name, "-") == 0);
    }
    rig_destroy(rig);
}

TEST(a_cpu_profile_has_none_of_this) {
    Rig *rig = rig_create(load_cleanly(text_bytes("app;py::step;nn::launch 5\n")));
    assert_string_equal(legend_of(rig), "native");
    assert_string_equal(breakdown_of(rig, "select py::step"), "");
    assert_string_equal(rig_selected(rig), "py::step");
    assert_int_equal(rig->viewer->selected_card.text.remark_lines, 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_breaks_its_samples_down_by_reason),
        cmocka_unit_test(each_layer_has_a_colour_and_the_divider_is_a_line),
        cmocka_unit_test(a_cpu_profile_has_none_of_this),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
