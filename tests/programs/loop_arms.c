// A write in one arm of a branch does not overwrite what the other arm reads.
// flags: -fno-vectorize -fno-unroll-loops
// plan: fused:
#include "check.h"

static int is_writing;

static double arms(double *x, int n) {
    double sum = 0;
    if (is_writing)
        for (int i = 1; i < n; i++) x[i] *= x[i - 1];
    else
        for (int i = 0; i < n; i++) sum += sin(x[i]);
    return sum;
}

// In a loop, each arm follows the other.
static double alternating(double *x, int n) {
    double sum = 0;
    for (int turn = 0; turn < n / 2; turn++) {
        if (turn % 2 == is_writing)
            for (int i = 1; i < n; i++) x[i] *= cos(x[i - 1]);
        else
            for (int i = 0; i < n; i++) sum += sin(x[i]);
    }
    return sum;
}

int main(void) {
    for (is_writing = 0; is_writing < 2; is_writing++) {
        CHECK_REVERSE(arms)
        CHECK_REVERSE(alternating)
    }
}
