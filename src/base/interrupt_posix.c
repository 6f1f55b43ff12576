#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>

// The program's one mutable global: a signal handler has no other way to speak.
static atomic_bool has_come;

static void note(int signal_number) {
    has_come = true;
    signal(signal_number, SIG_DFL);
}

void interrupt_catch(void) {
    if (!has_come) {
        signal(SIGINT, note);
        signal(SIGTERM, note);
    }
}

bool interrupt_has_come(void) {
    return has_come;
}
