// Calls of every kind. test_real_traces.c lists the stack that each store to `mark` must have.
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

volatile int mark;
char *volatile small_block, *volatile large_block;
jmp_buf way_out;

// Not static, so that the compiler makes no copies under other names.
void leaf(void), recurse(int depth), ping(int depth), pong(int depth), tail_inner(void), tail_outer(void);
void sort(int *pair), escape(void), attempt(void), handle(int number), at_end(void);
int compare(const void *first, const void *second);

void leaf(void) {
    mark = 0;
#ifdef EDITED
    small_block = large_block;
    large_block = small_block + mark;
#endif
}

// NOLINTBEGIN(misc-no-recursion): it is what is tested.
void recurse(int depth) {
    if (depth > 0) {
        recurse(depth - 1);
    }
    mark = 0;
}

void ping(int depth) {
    pong(depth);
    mark = 0;
}

void pong(int depth) {
    if (depth > 0) {
        ping(depth - 1);
    }
    mark = 0;
}
// NOLINTEND(misc-no-recursion)

// Optimised, these two and `sort` end in jumps.
void tail_inner(void) {
    leaf();
}

void tail_outer(void) {
    tail_inner();
}

int compare(const void *first, const void *second) {
    leaf();
    return *(const int *)first - *(const int *)second;
}

void sort(int *pair) {
    qsort(pair, 2, sizeof *pair, compare);
}

void escape(void) {
    mark = 0;
    longjmp(way_out, 1);
}

void attempt(void) {
    if (setjmp(way_out) == 0) {
        escape();
    }
    mark = 0;
    leaf();
}

void handle(int number) {
    mark = number;
}

void at_end(void) {
    mark = 1; // Or the compiler would share the code of `leaf`.
}

void (*volatile pointer)(void) = leaf;

int main(void) {
    int pair[] = {2, 1};
    mark = 0;
    leaf();
    recurse(2);
    ping(1);
    tail_outer();
    pointer();
    sort(pair);
    sort(pair); // By now the library's address is bound.
    attempt();
    signal(SIGUSR1, handle);
    raise(SIGUSR1);
    atexit(at_end);
    small_block = malloc(10000);
    large_block = malloc(300000);
    for (int i = 0; i < 300000; i += 1000) {
        large_block[i] = 'L';
    }
    small_block[9999] = 'S';
    mark = 0;
    return 0;
}
