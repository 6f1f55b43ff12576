#include "bench.h"

static const char *const PHRASES[] = {"zoom in", "go back"};

static void start_listening(Bench *bench) {
    bench->rig->offer.is_remoting = true;
    bench->options.phrases = PHRASES;
    bench->options.phrase_count = 2;
    bench_start(bench);
}

static void expect_heard(Bench *bench, const char *phrase, const char *command) {
    rig_say(&bench->rig->speech, phrase);
    FrameInput input = bench_frame(bench);
    assert_true(input.hears_speech);
    assert_string_equal(input.command_count == 1 ? input.commands[0] : "", command);
    assert_int_equal(bench_frame(bench).command_count, 0);
}

BENCH_TEST(a_phrase_arrives_once_and_again_after_a_reconnect) {
    start_listening(bench);
    expect_heard(bench, "zoom in", "say zoom in");
    rig->link.drop_at_call = rig->call_count + 1;
    bench_frame(bench);
    assert_int_equal(rig->link.connections, 2);
    expect_heard(bench, "go back", "say go back");
}

BENCH_TEST(a_doubtful_or_expired_phrase_is_missed) {
    start_listening(bench);
    rig->speech.confidence = 2;
    expect_heard(bench, "zoom in", "");
    rig->speech.confidence = 1;
    rig->speech.expires = true;
    expect_heard(bench, "zoom in", "");
    rig->speech.expires = false;
    expect_heard(bench, "zoom in", "say zoom in");
}

BENCH_TEST(a_recogniser_that_cannot_start_is_only_a_notice) {
    memset(rig->speech.refusal, 'x', sizeof rig->speech.refusal);
    start_listening(bench);
    assert_false(bench_frame(bench).hears_speech);
    assert_contains(bench->notices,
                    "going without voice commands (xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx); let the player");
}

BENCH_TEST(a_refused_call_is_only_a_notice) {
    rig_break(rig, "xrInitializeRemotingSpeechMSFT", XR_ERROR_RUNTIME_FAILURE);
    start_listening(bench);
    assert_false(bench_frame(bench).hears_speech);
    assert_contains(bench->notices, "going without voice commands");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        bench_test(a_phrase_arrives_once_and_again_after_a_reconnect),
        bench_test(a_doubtful_or_expired_phrase_is_missed),
        bench_test(a_recogniser_that_cannot_start_is_only_a_notice),
        bench_test(a_refused_call_is_only_a_notice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
