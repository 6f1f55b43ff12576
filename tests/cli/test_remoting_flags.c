#include "base/array.h"
#include "cli/view/remoting_flags.h"
#include "support/process.h"
#include "support/testing.h"

static bool read_flags(const char *const *words, XrHostOptions *out_options, Error *error) {
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    Arguments arguments;
    *out_options = (XrHostOptions){0};
    bool ok = arguments_parse(command_find("demo"), (char *const *)words, count, &arguments, error) &&
              remoting_read_flags(&arguments, out_options, error);
    arguments_free(&arguments);
    return ok;
}

TEST(an_address_is_split_into_host_and_port) {
    static const struct {
        const char *text, *host;
        int port;
    } CASES[] = {
        {"192.0.2.7", "192.0.2.7", 8265},
        {"192.0.2.7:1", "192.0.2.7", 1},
        {"HOLOLENS-4_a.invalid:65535", "HOLOLENS-4_a.invalid", 65535},
        {"2001:db8::7", "2001:db8::7", 8265},
        {"2001:db8::7:8300", "2001:db8::7:8300", 8265},
        {"[2001:db8::7]", "2001:db8::7", 8265},
        {"[2001:db8::7%12]:8300", "2001:db8::7%12", 8300},
        {"::", "::", 8265},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        XrHostOptions options;
        Error error = {0};
        read_flags(ARGUMENTS("--remote", CASES[i].text), &options, &error);
        assert_string_equal(error.message, "");
        assert_int_equal(options.remoting.mode, REMOTING_CONNECT);
        assert_string_equal(options.remoting.host, CASES[i].host);
        assert_int_equal(options.remoting.port, CASES[i].port);
    }
}

TEST(a_bad_address_is_a_usage_error) {
    char too_long[REMOTING_HOST_SIZE + 1] = "";
    memset(too_long, 'a', REMOTING_HOST_SIZE);
    const char *const cases[] = {
        ":8265",
        "a.invalid:",
        "a.invalid:0",
        "a.invalid:65536",
        "a.invalid:+1",
        "a.invalid:80x",
        "[2001:db8::7",
        "[]",
        "[::]8265",
        "[a.invalid:8265]",
        "192.0.2.7:1:2",
        "tcp://a.invalid",
        "a invalid",
        too_long,
        "a.invalid:99999999999999999999",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        XrHostOptions options;
        Error error = {0};
        read_flags(ARGUMENTS("--remote", cases[i]), &options, &error);
        assert_string_equal(error.code == ERROR_USAGE ? cases[i] : "accepted", cases[i]);
        assert_contains(error.message, "--remote needs a");
    }
}

TEST(the_other_flags_are_read_and_nothing_listens_unasked) {
    XrHostOptions options;
    Error error = {0};
    require(read_flags(ARGUMENTS("--listen", "192.0.2.1:9000", "--codec", "h265", "--bitrate", "1024",
                                 "--handover", "copy", "--remoting-runtime", "there"),
                       &options, &error));
    assert_int_equal(options.remoting.mode, REMOTING_LISTEN);
    assert_int_equal(options.remoting.port, 9000);
    assert_int_equal(options.remoting.codec, CODEC_H265);
    assert_int_equal(options.remoting.bitrate_kbps, 1024);
    assert_string_equal(options.remoting.runtime_path, "there");
    assert_int_equal(options.handover, HANDOVER_COPY);

    require(read_flags(ARGUMENTS("--handover", "shared"), &options, &error));
    assert_int_equal(options.remoting.mode, REMOTING_OFF);
    assert_int_equal(options.handover, HANDOVER_SHARED);
    assert_false(options.omits_depth);

    require(read_flags(ARGUMENTS("--handover", "copy-sync", "--no-depth"), &options, &error));
    assert_int_equal(options.handover, HANDOVER_COPY_SYNC);
    assert_true(options.omits_depth);
}

TEST(flags_that_do_not_go_together_are_refused_before_anything_opens) {
    static const struct {
        const char *words[4], *message;
    } CASES[] = {
        {{"--listen", "--no-mirror"}, "--listen needs a value: ADDRESS[:PORT]"},
        {{"--listen", "192.0.2.1:65535"}, "a port from 1 to 65534"},
        {{"--listen", "192.0.2.1", "--remote", "192.0.2.7"}, "do not go together"},
        {{"--codec", "h264"}, "--codec needs --remote or --listen"},
        {{"--remote", "192.0.2.7", "--bitrate", "20"}, "kilobits a second, from 1024 to 99999"},
        {{"--remote", "192.0.2.7", "--bitrate", "4294987296"}, "kilobits a second"},
        {{"--remote", "192.0.2.7", "--device", "hololens2"}, "--remote is for a headset"},
        {{"--handover", "copy", "--display", "window"}, "--handover is for a headset"},
    };
    const Command *demo = command_find("demo");
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Arguments arguments;
        Error error = {0};
        char *const *words = (char *const *)CASES[i].words;
        assert_false(arguments_parse(demo, words, words[2] ? 4 : 2, &arguments, &error) &&
                     demo->run(&arguments, &error));
        arguments_free(&arguments);
        assert_int_equal(error.code, ERROR_USAGE);
        assert_contains(error.message, CASES[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_is_split_into_host_and_port),
        cmocka_unit_test(a_bad_address_is_a_usage_error),
        cmocka_unit_test(the_other_flags_are_read_and_nothing_listens_unasked),
        cmocka_unit_test(flags_that_do_not_go_together_are_refused_before_anything_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
