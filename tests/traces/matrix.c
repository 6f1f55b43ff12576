// Two 256 x 256 matrices of doubles, each read once: one by rows, and one by columns.
enum {
    SIZE = 256
};

// The alignment leaves a gap, which keeps each in a region of its own.
static _Alignas(1024 * 1024) volatile double by_rows[SIZE][SIZE];
static _Alignas(1024 * 1024) volatile double by_columns[SIZE][SIZE];

static double walk_rows(void) {
    double sum = 0;
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            sum += by_rows[row][column];
        }
    }
    return sum;
}

static double walk_columns(void) {
    double sum = 0;
    for (int column = 0; column < SIZE; column++) {
        for (int row = 0; row < SIZE; row++) {
            sum += by_columns[row][column];
        }
    }
    return sum;
}

int main(void) {
    return walk_rows() + walk_columns() != 0;
}
