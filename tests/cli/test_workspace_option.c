// --workspace in the real program. Each test runs in a folder of its own.
#include "base/clock.h"
#include "base/file.h"
#include "cli/program.h"
#include "support/testing.h"

#define PROFILE "main;parse;lex 200\nmain;parse 300\nmain;render 300\nmain;save 100\n"
#define SNAPSHOT(...)                                                                                        \
    ARGUMENTS(FLAMEWALK_PROGRAM, "snapshot", "-o", "out.png", "--size", "64x36", "--workspace", "w.json",    \
              __VA_ARGS__)
#define IN_FOLDER(name) cmocka_unit_test_setup_teardown(name, enter_folder, folder_leave)

static const Path HERE = {"."};
static const Path WORKSPACE = {"w.json"};

static int enter_folder(void **state) {
    require(folder_enter(state) == 0);
    scratch_write(&HERE, "app.folded", PROFILE);
    return 0;
}

static int count_in_file(const char *name, const char *part) {
    char *text = file_exists(name) ? read_here(name) : NULL;
    int count = 0;
    for (const char *found = text ? strstr(text, part) : NULL; found; found = strstr(found + 1, part)) {
        count++;
    }
    free(text);
    return count;
}

static bool appears_in_file(const char *name, const char *part) {
    for (double limit = clock_now() + 120; count_in_file(name, part) == 0 && clock_now() < limit;) {
        clock_sleep(0.01);
    }
    return count_in_file(name, part) > 0;
}

static void make_workspace(void) {
    scratch_write(&HERE, "script.txt",
                  "select lex\npin first note\nselect save\npin second note\nselect parse\nzoom\n");
    expect_status(SNAPSHOT("app.folded", "--script", "script.txt", "--hide", "render", "--weight", "samples"),
                  0, "");
}

TEST(it_opens_as_it_was_left_and_is_not_rewritten) {
    make_workspace();
    uint64_t identity = scratch_identity(&WORKSPACE);
    scratch_write(&HERE, "script.txt", "select lex\n");
    expect_status(SNAPSHOT("--hide", "render", "--script", "script.txt"), 0, "");
    assert_int_equal(scratch_identity(&WORKSPACE), identity);
    // A new pin records the zoom that it was made in.
    scratch_write(&HERE, "script.txt", "select lex\npin\n");
    expect_status(SNAPSHOT("--script", "script.txt"), 0, "");
    assert_int_equal(count_in_file("w.json", "\"length\":\t500"), 2);
    assert_int_equal(count_in_file("w.json", "\"weight\":\t\"samples\""), 1);
}

TEST(it_keeps_merged_files_as_one_profile) {
    scratch_write(&HERE, "worker.folded", "crunch 100\n");
    scratch_write(&HERE, "script.txt", "select crunch\npin\n");
    expect_status(SNAPSHOT("--merge", "app.folded", "worker.folded"), 0, "");
    expect_status(SNAPSHOT("--script", "script.txt"), 0, "");
    assert_int_equal(count_in_file("w.json", "\"merged\""), 1);
    expect_status(SNAPSHOT("--merge", "app.folded", "worker.folded"), 0, "");
    scratch_write(&HERE, "worker.folded", "crunch 700\n");
    expect_status(SNAPSHOT("--weight", "time"), 0, "the profile has changed");
    assert_int_equal(remove("worker.folded"), 0);
    expect_status(SNAPSHOT("--weight", "time"), 1, "one of its files is not at worker.folded");
}

TEST(flags_override_it) {
    make_workspace();
    expect_status(SNAPSHOT("--order", "name", "--icicle", "--inverted", "--collapse-recursion", "--search",
                           "le", "--place", "arc", "--source-root", "."),
                  0, "");
    static const char *const parts[] = {"\"order\":\t\"name\"",
                                        "\"icicle\":\ttrue",
                                        "\"inverted\":\ttrue",
                                        "\"collapse_recursion\":\ttrue",
                                        "\"le\"",
                                        "\"arc\"",
                                        "\".\"",
                                        "first note",
                                        NULL};
    for (const char *const *part = parts; *part; part++) {
        assert_int_equal(count_in_file("w.json", *part), 1);
    }
    expect_status(SNAPSHOT("--source-root", "nowhere"), 1, "--source-root nowhere: there is no such folder");
    expect_status(SNAPSHOT("--search", "/(/"), 2, "--search");
}

TEST(it_finds_a_profile_that_has_moved) {
    scratch_make_folder(&HERE, "data");
    require(rename("app.folded", "data/app.folded") == 0);
    expect_status(SNAPSHOT("data/app.folded"), 0, "");
    scratch_make_folder(&HERE, "moved");
    require(rename("data", "moved/data") == 0 && rename("w.json", "moved/w.json") == 0);
    expect_status(SNAPSHOT("--workspace", "moved/w.json"), 0, "");
    require(rename("moved/w.json", "w.json") == 0);
    expect_status(SNAPSHOT(NULL), 0, "");
    assert_int_equal(count_in_file("w.json", "\"moved/data/app.folded\""), 1);
    require(rename("moved/data/app.folded", "app.folded") == 0);
    scratch_remove(&(Path){"moved"});
    expect_status(SNAPSHOT(NULL), 0, "");
    require(rename("app.folded", "renamed.folded") == 0);
    expect_status(SNAPSHOT(NULL), 1, "w.json: its profile is not at app.folded");
    expect_status(SNAPSHOT("renamed.folded"), 0, "");
}

TEST(a_new_recording_is_told_and_loses_no_note) {
    make_workspace();
    scratch_write(&HERE, "app.folded", "main;parse;lex 77\n");
    expect_status(SNAPSHOT(NULL), 0, "w.json: the stack of pin 2 is gone");
    assert_int_equal(count_in_file("w.json", " note"), 2);
    assert_int_equal(count_in_file("w.json", "\"total\":\t77"), 1);
    assert_int_equal(count_in_file("w.json.bak", "\"total\":\t200"), 1);
    expect_status(SNAPSHOT(NULL), 0, "");
}

TEST(what_is_refused_changes_nothing) {
    expect_status(SNAPSHOT(NULL), 1, "w.json: there is no such workspace");
    expect_status(SNAPSHOT("app.folded", "--events", "./w.json"), 2, "would overwrite an input");
    expect_status(SNAPSHOT("-"), 2, "save the profile to a file first");
    make_workspace();
    uint64_t identity = scratch_identity(&WORKSPACE);
    scratch_write(&HERE, "other.folded",
                  "main;parse;lex 201\nmain;parse 300\nmain;render 300\nmain;save 100\n");
    expect_status(SNAPSHOT("other.folded"), 1, "other.folded is a different profile");
    expect_status(SNAPSHOT("--demo", "site-builder"), 1, "is a different profile");
    expect_status(SNAPSHOT("-o", "w.json"), 2, "would overwrite an input");
    expect_status(SNAPSHOT("-o", "app.folded"), 2, "would overwrite an input");
    expect_status(SNAPSHOT("app.folded", "--workspace", "app.folded"), 2, "would overwrite an input");
    assert_int_equal(scratch_identity(&WORKSPACE), identity);
    scratch_write(&HERE, "w.json", "{\"format\": \"flamewalk-workspace\", \"version\": 2}");
    expect_status(SNAPSHOT("app.folded"), 1, "w.json: workspace version 2 needs a newer flamewalk");
    scratch_write(&HERE, "w.json", "{\"format\":\n");
    expect_status(ARGUMENTS(FLAMEWALK_PROGRAM, "--workspace", "w.json"), 1, "w.json: line 2: not valid JSON");
    assert_int_equal(count_in_file("w.json", "version"), 0);
}

TEST(a_demo_is_kept_by_name) {
    expect_status(SNAPSHOT("--demo", "site-builder"), 0, "");
    expect_status(SNAPSHOT("--events", "events.txt"), 0, "");
    assert_true(count_in_file("events.txt", "site-builder") > 0);
}

// The script then goes on for far longer than the test waits.
static Process start_long_run(const char *start) {
    FILE *script = fopen("script.txt", "w");
    require(script);
    fputs(start, script);
    for (int i = 0; i < 1000; i++) {
        fputs("wait 60\n", script);
    }
    fclose(script);
    return process_start(SNAPSHOT("app.folded", "--script", "script.txt"), (ProcessOptions){0});
}

TEST(a_kill_loses_nothing_that_was_done) {
    Process process = start_long_run("select lex\npin first note\nselect save\npin second note\n");
    bool is_saved = appears_in_file("w.json", "second note");
    process_kill(&process);
    ProcessResult result = process_wait(&process);
    assert_true(is_saved);
    assert_int_equal(result.status, PROCESS_KILLED);
    process_result_free(&result);
    expect_status(SNAPSHOT(NULL), 0, "");
    assert_int_equal(count_in_file("w.json", " note"), 2);
}

TEST(a_failed_save_is_told_once_and_fails_the_run) {
    // The name fits in a folder, but that of its temporary file does not.
    char name[256] = "";
    memset(name, 'w', sizeof name - 1);
    scratch_write(&HERE, "errors.txt", "");
    scratch_write(&HERE, "script.txt", "wait 9\nselect lex\npin\nwait 9\nselect save\npin\nwait 9\n");
    ProcessResult result =
        process_run_with(SNAPSHOT("app.folded", "--script", "script.txt", "--workspace", name),
                         (ProcessOptions){.errors_path = "errors.txt"});
    assert_int_equal(result.status, 1);
    assert_int_equal(count_in_file("errors.txt", "trying again at the next change"), 1);
    assert_int_equal(count_in_file("errors.txt", "the workspace was not saved"), 2);
    process_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(it_opens_as_it_was_left_and_is_not_rewritten),
        IN_FOLDER(it_keeps_merged_files_as_one_profile),
        IN_FOLDER(flags_override_it),
        IN_FOLDER(it_finds_a_profile_that_has_moved),
        IN_FOLDER(a_new_recording_is_told_and_loses_no_note),
        IN_FOLDER(what_is_refused_changes_nothing),
        IN_FOLDER(a_demo_is_kept_by_name),
        IN_FOLDER(a_kill_loses_nothing_that_was_done),
        IN_FOLDER(a_failed_save_is_told_once_and_fails_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
