// Traced by scripts/bench: a little over 50 million accesses, in loops, recursion and callbacks from a
// library.
#include <stdlib.h>

enum {
    SIZE = 256,
    COUNT = 80000,
};

double left[SIZE][SIZE], right[SIZE][SIZE], product[SIZE][SIZE];

static void multiply(void) {
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            double sum = 0;
            for (int i = 0; i < SIZE; i++) {
                sum += left[row][i] * right[i][column];
            }
            product[row][column] = sum;
        }
    }
}

static int compare(const void *first, const void *second) {
    return *(const int *)first - *(const int *)second;
}

int main(void) {
    int *numbers = malloc(COUNT * sizeof *numbers);
    if (!numbers) {
        return 1;
    }
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = rand() % COUNT;
    }
    qsort(numbers, COUNT, sizeof *numbers, compare);
    multiply();
    free(numbers);
    return 0;
}
