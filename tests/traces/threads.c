// Two threads that take turns, each with calls of its own around the stores to `mark`.
#include <pthread.h>

volatile int mark;
pthread_barrier_t turn;

static void in_worker(void) {
    mark = 0;
}

static void in_main(void) {
    mark = 0;
}

static void *work(void *unused) {
    in_worker();
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    in_worker();
    return unused;
}

int main(void) {
    pthread_t worker;
    pthread_barrier_init(&turn, NULL, 2);
    pthread_create(&worker, NULL, work, NULL);
    pthread_barrier_wait(&turn);
    in_main();
    pthread_barrier_wait(&turn);
    pthread_join(worker, NULL);
    in_main();
    return 0;
}
