// A product of two matrices, by whole rows and columns or, with -DBLOCKED, by tiles. It has no C library,
// whose start-up would fill most of so short a trace.
enum {
    SIZE = 32,
    TILE = 8,
};

double left[SIZE][SIZE], right[SIZE][SIZE], product[SIZE][SIZE];
volatile double result;

static void fill(double matrix[SIZE][SIZE], int seed) {
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            matrix[row][column] = (row * seed + column) % 7;
        }
    }
}

#ifdef BLOCKED
static void multiply_tile(int top, int side, int first) {
    for (int row = top; row < top + TILE; row++) {
        for (int column = side; column < side + TILE; column++) {
            double sum = product[row][column];
            for (int i = first; i < first + TILE; i++) {
                sum += left[row][i] * right[i][column];
            }
            product[row][column] = sum;
        }
    }
}

static void multiply(void) {
    for (int first = 0; first < SIZE; first += TILE) {
        for (int side = 0; side < SIZE; side += TILE) {
            for (int top = 0; top < SIZE; top += TILE) {
                multiply_tile(top, side, first);
            }
        }
    }
}
#else
static void multiply_row(int row) {
    for (int column = 0; column < SIZE; column++) {
        double sum = 0;
        for (int i = 0; i < SIZE; i++) {
            sum += left[row][i] * right[i][column];
        }
        product[row][column] = sum;
    }
}

static void multiply(void) {
    for (int row = 0; row < SIZE; row++) {
        multiply_row(row);
    }
}
#endif

static double checksum(void) {
    double sum = 0;
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            sum += product[row][column];
        }
    }
    return sum;
}

// The program's entry.
void run(void) {
    fill(left, 3);
    fill(right, 5);
    multiply();
    result = checksum();
    __asm__ volatile("syscall" : : "a"(60), "D"(0)); // exit(0), on Linux for x86-64.
}
