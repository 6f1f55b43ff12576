#include "base/array.h"
#include "base/pose.h"
#include "host/script/script.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdio.h>

#define FAST_FRAME (1.0 / 60)
#define SLOW_FRAME 3.0

typedef struct Player {
    Script *script;
    double frame_seconds;
    bool is_busy;
    FrameInput host; // What the host supplies.
    FrameInput seen; // What the viewer gets.
} Player;

static bool check_command(const char *command, Error *error) {
    return strcmp(command, "back") == 0 || strncmp(command, "select ", 7) == 0 ||
           strncmp(command, "focus", 5) == 0 || FAIL(error, ERROR_USAGE, "no command '%s'", command);
}

static Script *load(const char *text, size_t size, bool keeps_control, Error *error) {
    Path folder = scratch_create();
    Path file = scratch_write_bytes(&folder, "walk.txt", text, size);
    Script *script = script_load(file.text, &(ScriptOptions){check_command, keeps_control}, error);
    scratch_remove(&folder);
    return script;
}

// The host's user stands away from the origin, turned, with two eyes, a cursor and head gaze.
static Player player_with(const char *text, double frame_seconds, bool keeps_control) {
    static const Room host_room = {.revision = 1, .surface_count = 3};
    Error error = {0};
    Player player = {.script = load(text, strlen(text), keeps_control, &error),
                     .frame_seconds = frame_seconds};
    assert_string_equal(error.message, "");
    Pose head = pose_from_angles(vec3_of(1, 1.6F, 2), 0.5F, 0);
    player.host = (FrameInput){.time = 1000, .head = head, .eye_count = 2, .room = &host_room};
    for (int eye = 0; eye < 2; eye++) {
        Pose offset = pose_from_angles(vec3_of(eye ? 0.03F : -0.03F, 0, 0), 0, 0);
        player.host.eyes[eye].pose = pose_compose(head, offset);
    }
    player.host.gaze = (GazeInput){GAZE_HEAD, pose_ray(head)};
    player.host.hands[HAND_RIGHT] = (HandInput){.has_ray = true, .is_cursor = true, .ray = pose_ray(head)};
    return player;
}

static Player player_of(const char *text, double frame_seconds) {
    return player_with(text, frame_seconds, false);
}

static ScriptStatus play(Player *player, int frames) {
    ScriptStatus status = SCRIPT_RUNNING;
    for (int i = 0; i < frames; i++) {
        player->host.time += player->frame_seconds;
        player->seen = player->host;
        status = script_apply(player->script, player->is_busy, &player->seen);
    }
    return status;
}

#define assert_at(point, x, y, z) assert_near(glms_vec3_distance(point, vec3_of(x, y, z)), 0, 1e-4)

TEST(the_head_carries_the_eyes_and_the_hosts_rays) {
    Player player = player_of("head 0 1 0 at 5 1 0", FAST_FRAME);
    assert_int_equal(play(&player, 1), SCRIPT_RUNNING);
    assert_at(ray_point(pose_ray(player.seen.head), 5), 5, 1, 0);
    assert_at(player.seen.eyes[0].pose.position, 0, 1, -0.03F);
    assert_at(ray_point(pose_ray(player.seen.eyes[1].pose), 5), 5, 1, 0.03F);
    assert_at(ray_point(player.seen.gaze.ray, 5), 5, 1, 0);
    assert_at(ray_point(player.seen.hands[HAND_RIGHT].ray, 5), 5, 1, 0);
    assert_true(player.seen.hands[HAND_RIGHT].is_cursor);
    assert_ptr_equal(player.seen.room, player.host.room);
    script_destroy(player.script);
}

TEST(a_glide_takes_its_time_and_turns_the_short_way) {
    Player player = player_of("head 0 1 0 at -1 1 1\nhead 2 1 0 at 3 1 1 over 1", FAST_FRAME);
    play(&player, 1 + 30);
    assert_at(ray_point(pose_ray(player.seen.head), 1), 1, 1, 1);
    assert_int_equal(play(&player, 30), SCRIPT_RUNNING);
    assert_at(player.seen.head.position, 2, 1, 0);
    assert_int_equal(play(&player, 1), SCRIPT_FINISHED);
    script_destroy(player.script);
}

TEST(a_first_glide_starts_from_the_hosts_head) {
    Player player = player_of("head 3 1.6 2 at 3 1.6 0 over 1", FAST_FRAME);
    play(&player, 1 + 30);
    assert_at(player.seen.head.position, 2, 1.6F, 2);
    script_destroy(player.script);
}

TEST(a_drag_moves_the_target_and_a_lost_hand_lets_go) {
    Player player = player_of("ray left 0 1 0 at -1 1 -2\npinch left\nray left 0 1 0 at 1 1 -2 over 0.5\n"
                              "ray left off\nlose left",
                              FAST_FRAME);
    const HandInput *hand = &player.seen.hands[HAND_LEFT];
    play(&player, 2 + 15);
    assert_true(hand->has_ray && hand->pinching && !hand->is_cursor);
    assert_at(ray_point(hand->ray, 2), 0, 1, -2);
    play(&player, 15 + 1);
    assert_true(!hand->has_ray && hand->pinching);
    play(&player, 1);
    assert_false(hand->has_ray || hand->pinching);
    assert_near(hand->pinch_changed_at, player.seen.time, 0);
    assert_true(player.seen.hands[HAND_RIGHT].is_cursor);
    script_destroy(player.script);
}

TEST(gestures_keep_their_meaning_at_any_frame_rate) {
    const double frame_lengths[] = {FAST_FRAME, SLOW_FRAME};
    for (size_t i = 0; i < COUNT_OF(frame_lengths); i++) {
        Player player = player_of("click\ndouble-pinch right", frame_lengths[i]);
        const HandInput *hand = &player.seen.hands[HAND_RIGHT];
        double changes[6] = {0};
        size_t count = 0;
        while (play(&player, 1) == SCRIPT_RUNNING) {
            if (hand->pinching == (count % 2 == 0)) {
                require(count < COUNT_OF(changes) && hand->pinch_changed_at <= player.seen.time);
                changes[count++] = hand->pinch_changed_at;
            }
        }
        assert_int_equal(count, 6);
        assert_true(changes[1] - changes[0] < 0.1);
        assert_true(changes[2] - changes[1] > 0.75);
        assert_true(changes[5] > changes[2] && changes[5] - changes[2] < 0.2);
        script_destroy(player.script);
    }
}

TEST(slow_frames_see_every_step_once_and_in_order) {
    Player player = player_of("key é\nkey page-up\nkey #\nwheel 2\nwheel -1.5 shift\nrecentre\n"
                              "  select a  #b \nback\nfocus lost\nfocus regained\nquit\nback",
                              SLOW_FRAME);
    const FrameInput *seen = &player.seen;
    const Key keys[] = {0xE9, KEY_PAGE_UP, '#'};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        play(&player, 1);
        assert_true(seen->key_count == 1 && seen->keys[0] == keys[i]);
    }
    play(&player, 1);
    assert_true(seen->key_count == 0 && seen->stretch_steps == 2 && seen->scroll_steps == 0);
    play(&player, 1);
    assert_true(seen->stretch_steps == 0 && seen->scroll_steps == -1.5F);
    play(&player, 1);
    assert_true(seen->recentred);
    play(&player, 1);
    assert_true(!seen->recentred && seen->command_count == 1);
    assert_string_equal(seen->commands[0], "select a  #b");
    play(&player, 1);
    assert_string_equal(seen->commands[0], "back");
    play(&player, 1);
    assert_true(seen->focus_lost);
    assert_int_equal(play(&player, 1), SCRIPT_RUNNING);
    assert_false(seen->focus_lost);
    assert_int_equal(play(&player, 2), SCRIPT_QUIT);
    assert_int_equal(seen->command_count, 0);
    script_destroy(player.script);
}

TEST(a_key_or_command_waits_for_room_in_the_frame) {
    Player player = player_of("key x\nback", FAST_FRAME);
    player.host.key_count = MAX_KEYS_PER_FRAME;
    player.host.command_count = MAX_COMMANDS_PER_FRAME;
    play(&player, 2);
    player.host.key_count = 1;
    play(&player, 1);
    assert_true(player.seen.key_count == 2 && player.seen.keys[1] == 'x');
    play(&player, 2);
    player.host.command_count = 0;
    play(&player, 1);
    assert_int_equal(player.seen.command_count, 1);
    script_destroy(player.script);
}

TEST(eye_gaze_stays_on_its_point) {
    Player player = player_of("gaze at 0 1 -2\nhead 2 1 -2 at 2 1 -5\ngaze head\ngaze off", FAST_FRAME);
    play(&player, 2);
    assert_int_equal(player.seen.gaze.source, GAZE_EYES);
    assert_at(ray_point(player.seen.gaze.ray, 2), 0, 1, -2);
    play(&player, 1);
    assert_int_equal(player.seen.gaze.source, GAZE_HEAD);
    assert_at(player.seen.gaze.ray.direction, 0, 0, -1);
    play(&player, 1);
    assert_int_equal(player.seen.gaze.source, GAZE_NONE);
    script_destroy(player.script);
}

TEST(a_scene_arrives_in_one_frame) {
    Player player = player_of("blend additive\nsurface wall 3 1 0 facing -2 0 0 size 4 2.5\n"
                              "head 0 1 0 at 3 1 0\nsurface desk 0 0.7 0 facing 0 1 0 size 1 1\n"
                              "surfaces none\nblend alpha\nblend opaque",
                              FAST_FRAME);
    play(&player, 1);
    const Room *room = player.seen.room;
    assert_int_equal(room->surface_count, 2);
    assert_int_not_equal(room->revision, player.host.room->revision);
    assert_true(room->surfaces[0].width == 4 && room->surfaces[0].height == 2.5F);
    assert_at(pose_point_to_world(room->surfaces[0].pose, vec3_of(0, 1, 1)), 2, 2, 0);
    assert_int_equal(room->surfaces[1].kind, SURFACE_DESK);
    assert_int_equal(player.seen.blend, BLEND_ADDITIVE);
    assert_at(player.seen.head.position, 0, 1, 0);
    play(&player, 1);
    assert_null(player.seen.room);
    assert_int_equal(player.seen.blend, BLEND_ALPHA);
    script_destroy(player.script);
}

TEST(the_user_takes_over_at_the_end_unless_it_is_for_a_picture) {
    const char *text = "surface floor 0 0 0 facing 0 1 0 size 9 9\nhead 0 1 0 at 0 1 -1\npinch";
    Player live = player_with(text, FAST_FRAME, false);
    assert_int_equal(play(&live, 3), SCRIPT_FINISHED);
    assert_at(live.seen.head.position, 1, 1.6F, 2);
    assert_true(live.seen.focus_lost && !live.seen.hands[HAND_RIGHT].pinching);
    play(&live, 1);
    assert_false(live.seen.focus_lost);
    assert_int_equal(live.seen.room->surface_count, 1);
    script_destroy(live.script);

    Player still = player_with(text, FAST_FRAME, true);
    assert_int_equal(play(&still, 9), SCRIPT_FINISHED);
    assert_at(still.seen.head.position, 0, 1, 0);
    assert_true(still.seen.hands[HAND_RIGHT].pinching);
    script_destroy(still.script);
}

TEST(comments_crlf_and_a_byte_order_mark_are_skipped) {
    Player player = player_of("\xEF\xBB\xBF# hello\r\n\r\n\t# again\r\nwait\t0\r\nback\r\n", FAST_FRAME);
    play(&player, 2);
    assert_string_equal(player.seen.commands[0], "back");
    assert_int_equal(play(&player, 1), SCRIPT_FINISHED);
    script_destroy(player.script);

    Player empty = player_of("", FAST_FRAME);
    assert_int_equal(play(&empty, 1), SCRIPT_FINISHED);
    script_destroy(empty.script);
}

TEST(type_sends_the_rest_of_the_line_as_keys) {
    Player player = player_of("type  a #\xC3\xA9\nkey enter\ntype b", FAST_FRAME);
    const Key keys[] = {'a', ' ', '#', 0xE9, KEY_ENTER, 'b'};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        play(&player, 1);
        assert_true(player.seen.key_count == 1 && player.seen.keys[0] == keys[i]);
        player.is_busy = true;
        play(&player, 1);
        assert_int_equal(player.seen.key_count, 0);
        player.is_busy = false;
    }
    assert_int_equal(play(&player, 1), SCRIPT_FINISHED);
    script_destroy(player.script);
}

TEST(other_focus_lines_are_commands_that_know_their_line) {
    Player player = player_of("focus lost\n\nfocus lost cause\nfocus\nfocus regained", FAST_FRAME);
    play(&player, 1);
    assert_true(player.seen.focus_lost && script_command_line(player.script) == 0);
    play(&player, 1);
    assert_string_equal(player.seen.commands[0], "focus lost cause");
    assert_int_equal(script_command_line(player.script), 3);
    play(&player, 1);
    assert_string_equal(player.seen.commands[0], "focus");
    play(&player, 1);
    assert_true(!player.seen.focus_lost && script_command_line(player.script) == 0);
    script_destroy(player.script);
}

TEST(a_busy_viewer_holds_the_next_step_and_the_end) {
    static const char *const texts[] = {"head 0 1 0 at 5 1 0\nback", "head 0 1 0 at 5 1 0\nback\nquit"};
    for (int quits = 0; quits < 2; quits++) {
        Player player = player_of(texts[quits], FAST_FRAME);
        for (uint32_t step = 0; step < 2; step++) {
            player.is_busy = false;
            play(&player, 1);
            assert_int_equal(player.seen.command_count, step);
            player.is_busy = true;
            for (int frame = 0; frame < 3; frame++) {
                assert_int_equal(play(&player, 1), SCRIPT_RUNNING);
                assert_int_equal(player.seen.command_count, 0);
                assert_at(player.seen.head.position, 0, 1, 0);
            }
        }
        for (int busy = 0; busy < 2; busy++) {
            player.is_busy = busy;
            assert_int_equal(play(&player, 1), quits ? SCRIPT_QUIT : SCRIPT_FINISHED);
        }
        script_destroy(player.script);
    }
}

TEST(a_busy_viewer_does_not_stretch_a_click) {
    Player player = player_of("click", SLOW_FRAME);
    while (!player.seen.hands[HAND_RIGHT].pinching) {
        assert_int_equal(play(&player, 1), SCRIPT_RUNNING);
    }
    player.is_busy = true;
    play(&player, 1);
    assert_false(player.seen.hands[HAND_RIGHT].pinching);
    script_destroy(player.script);
}

TEST(errors_give_the_file_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"head 0 1 0 to 0 1 -1", "expected 'at', not 'to'"},
        {"head 0 1 0 at 0 1", "expected a coordinate from -1000 to 1000, but the line ends"},
        {"head 0 nan 0 at 0 1 -1", "not 'nan'"},
        {"gaze at 0 1 -inf", "not '-inf'"},
        {"gaze at 0 1 1e99", "not '1e99'"},
        {"head 0 1 0 at 0 1 0", "no direction"},
        {"ray 0 1 0 at 0 1 -1 over 1", "no ray to move"},
        {"wait 1s", "expected seconds from 0 to 3600, not '1s'"},
        {"wait -1", "not '-1'"},
        {"pinch both", "expected the end of the line, not 'both'"},
        {"blend dark", "expected 'opaque', 'additive' or 'alpha', not 'dark'"},
        {"surface wall 0 0 0 facing 0 0 0 size 1 1", "no length"},
        {"surface wall 0 0 0 facing 0 0 1 size 0 1", "a width"},
        {"key ab", "not 'ab'"},
        {"key", "the line ends"},
        {"type ", "expected the text to type"},
        {"fly away", "no command 'fly away'"},
        {"select \x1B[2J", "control character"},
        {"select \xFF", "UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "quit\n\n%s\n", cases[i][0]);
        Error error = {0};
        assert_null(load(text, strlen(text), false, &error));
        assert_int_equal(error.code, ERROR_BAD_INPUT);
        assert_contains(error.message, "walk.txt: line 3: ");
        assert_contains(error.message, cases[i][1]);
    }
    Error error = {0};
    assert_null(load("back\0\n", 6, false, &error));
    assert_contains(error.message, "control character");
    assert_null(script_load("/no/such/script", &(ScriptOptions){check_command, false}, &error));
    assert_contains(error.message, "/no/such/script: cannot open");
}

TEST(surfaces_past_the_limit_are_refused) {
    static const char line[] = "surface wall 0 0 0 facing 0 0 1 size 1 1\n";
    static char text[(ROOM_MAX_SURFACES + 1) * sizeof line];
    size_t length = strlen(line);
    for (size_t i = 0; i <= ROOM_MAX_SURFACES; i++) {
        memcpy(text + i * length, line, sizeof line);
    }
    Error error = {0};
    assert_null(load(text, strlen(text), false, &error));
    assert_int_equal(error.code, ERROR_LIMIT);
    assert_contains(error.message, "line 257");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_head_carries_the_eyes_and_the_hosts_rays),
        cmocka_unit_test(a_glide_takes_its_time_and_turns_the_short_way),
        cmocka_unit_test(a_first_glide_starts_from_the_hosts_head),
        cmocka_unit_test(a_drag_moves_the_target_and_a_lost_hand_lets_go),
        cmocka_unit_test(gestures_keep_their_meaning_at_any_frame_rate),
        cmocka_unit_test(slow_frames_see_every_step_once_and_in_order),
        cmocka_unit_test(a_key_or_command_waits_for_room_in_the_frame),
        cmocka_unit_test(eye_gaze_stays_on_its_point),
        cmocka_unit_test(a_scene_arrives_in_one_frame),
        cmocka_unit_test(the_user_takes_over_at_the_end_unless_it_is_for_a_picture),
        cmocka_unit_test(comments_crlf_and_a_byte_order_mark_are_skipped),
        cmocka_unit_test(type_sends_the_rest_of_the_line_as_keys),
        cmocka_unit_test(other_focus_lines_are_commands_that_know_their_line),
        cmocka_unit_test(a_busy_viewer_holds_the_next_step_and_the_end),
        cmocka_unit_test(a_busy_viewer_does_not_stretch_a_click),
        cmocka_unit_test(errors_give_the_file_the_line_and_the_cause),
        cmocka_unit_test(surfaces_past_the_limit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
