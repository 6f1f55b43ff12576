// The real program's window, driven by the messages that Windows would send it.
#include "base/win32.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/program.h"
#include "support/testing.h"

#include <wchar.h>

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, folder_enter, folder_leave)

typedef struct Session {
    Process program;
    HWND window;
} Session;

static const Path HERE = {"."};

static bool is_in_file(const char *name, const char *part) {
    char *text = file_exists(name) ? read_here(name) : NULL;
    bool is_found = text && strstr(text, part);
    free(text);
    return is_found;
}

static void wait_for_event(const Session *session, const char *part) {
    for (double limit = clock_now() + 60; !is_in_file("events", part); clock_sleep(0.02)) {
        if (clock_now() > limit) {
            process_kill(&session->program);
            fail_msg("no event has %s", part);
        }
    }
}

static BOOL CALLBACK take_own_window(HWND window, LPARAM context) {
    Session *session = (Session *)context; // NOLINT(*-int-to-ptr)
    DWORD owner = 0;
    GetWindowThreadProcessId(window, &owner);
    if ((int)owner == session->program.id && IsWindowVisible(window)) {
        session->window = window;
    }
    return TRUE;
}

static Session start(void) {
    scratch_write(&HERE, "größe.folded", "main;Ж 60\nmain;other 40\n");
    Session session = {process_start(FLAMEWALK("größe.folded", "--display", "window", "--size", "480x270",
                                               "--events", "events", "--workspace", "w.json"),
                                     (ProcessOptions){.timeout_seconds = 120}),
                       NULL};
    wait_for_event(&session, "\"place\"");
    EnumWindows(take_own_window, (LPARAM)&session);
    require(session.window);
    return session;
}

static void press(const Session *session, UINT key) {
    LPARAM details = 1 | (LPARAM)MapVirtualKeyW(key, MAPVK_VK_TO_VSC) << 16;
    require(PostMessageW(session->window, WM_KEYDOWN, key, details) &&
            PostMessageW(session->window, WM_KEYUP, key, details | (LPARAM)(KF_UP | KF_REPEAT) << 16));
}

static void search(const Session *session) {
    require(PostMessageW(session->window, WM_CHAR, L'/', 1) &&
            PostMessageW(session->window, WM_CHAR, L'Ж', 1));
    press(session, VK_RETURN);
    wait_for_event(session, "\"matches\":1,\"total\":60,\"text\":\"Ж\"");
}

static void expect_orderly_end(Session *session) {
    ProcessResult result = process_wait(&session->program);
    assert_int_equal(result.status, 0);
    assert_true(is_in_file("w.json", "\"Ж\""));
    process_result_free(&result);
}

TEST(it_takes_typing_and_ends_with_its_close_button) {
    Session session = start();
    wchar_t title[100] = {0};
    GetWindowTextW(session.window, title, 100);
    search(&session);
    require(PostMessageW(session.window, WM_CLOSE, 0, 0));
    expect_orderly_end(&session);
    assert_true(wcsstr(title, L"flamewalk") && wcsstr(title, L"größe"));
}

TEST(ctrl_c_ends_it_with_the_workspace_saved) {
    Session session = start();
    search(&session);
    process_interrupt(&session.program);
    expect_orderly_end(&session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(it_takes_typing_and_ends_with_its_close_button),
        IN_FOLDER(ctrl_c_ends_it_with_the_workspace_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
