#include "host/xr/errand.h"

static void run_errand(void *context) {
    Errand *errand = context;
    errand->run(errand->context);
    errand->has_returned = true;
}

bool errand_start(Errand *errand, void (*run)(void *context), void *context) {
    errand->has_returned = false;
    errand->run = run;
    errand->context = context;
    errand->thread = thread_start(run_errand, errand);
    return errand->thread != NULL;
}

bool errand_has_ended(Errand *errand) {
    if (errand->has_returned) {
        errand_wait(errand);
    }
    return !errand->thread;
}

void errand_wait(Errand *errand) {
    thread_join(errand->thread);
    errand->thread = NULL;
}
