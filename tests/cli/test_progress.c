#include "cli/program.h"
#include "support/testing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// Reads until the text has come, or the program has closed the terminal.
static void read_until(int terminal, const char *text, char *screen, size_t size) {
    for (size_t used = strlen(screen); !strstr(screen, text) && used + 1 < size; used = strlen(screen)) {
        if (read(terminal, screen + used, size - used - 1) <= 0) {
            return;
        }
    }
}

TEST(a_slow_load_shows_progress_on_a_terminal_and_erases_it) {
    Path folder = scratch_create();
    Path profile = write_small_profile(&folder);
    Path pipe_path = scratch_path(&folder, "pipe");
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    require(mkfifo(pipe_path.text, 0600) == 0 && terminal >= 0 && grantpt(terminal) == 0 &&
            unlockpt(terminal) == 0);
    Process process = process_start(FLAMEWALK("convert", pipe_path.text, "--to", "folded"),
                                    (ProcessOptions){.errors_path = ptsname(terminal)});

    char *text = scratch_read(&profile);
    FILE *pipe = fopen(pipe_path.text, "w");
    require(pipe && fwrite(text, 1, 100, pipe) == 100 && fflush(pipe) == 0);
    static char screen[65536];
    read_until(terminal, "Loading 100 B", screen, sizeof screen);
    assert_contains(screen, "Loading 100 B");
    require(fputs(text + 100, pipe) >= 0 && fclose(pipe) == 0);

    ProcessResult result = process_wait(&process);
    assert_string_equal(result.output, SMALL_FOLDED_TIME);
    read_until(terminal, "the end", screen, sizeof screen);
    assert_string_equal(strrchr(screen, '\r'), "\r\x1b[K");
    process_result_free(&result);
    close(terminal);
    free(text);
    scratch_remove(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_load_shows_progress_on_a_terminal_and_erases_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
