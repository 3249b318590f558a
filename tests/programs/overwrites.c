// Values that are gone by the time the reverse sweep needs them.
#include "check.h"

static double relaxed_in_place(double *x, int n) {
    for (int sweep = 0; sweep < 3; sweep++)
        for (int i = 1; i + 1 < n; i++) x[i] = 0.5 * x[i - 1] * x[i + 1] + sin(x[i]);
    return x[1] * x[n - 2];
}

static double cleared_afterwards(double *x, int n) {
    double y = 0;
    for (int i = 0; i < n; i++) y += x[i] * x[i] * x[(i + 1) % n];
    memset(x, 0, (n - 2) * sizeof *x);
    x[n - 1] = 4;
    return y;
}

static OUTLINED void multiply(double *to, const double *left, const double *right, int n) {
    for (int i = 0; i < n; i++) to[i] = left[i] * right[i];
}

static double overlapping_arguments(double *x, int n) {
    multiply(x, x, x, 2);
    multiply(x + 1, x, x + 2, n - 2);
    return x[3];
}

static double buffers_take_turns(double *x, int n) {
    double spare[SIZE], *from = x, *to = spare;
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < n; i++) to[i] = from[i] * cos(from[(i + 1) % n]);
        double *held = from;
        from = to;
        to = held;
    }
    return from[0] * from[4];
}

static double indices_change(double *x, int n) {
    int order[SIZE] = {3, 0, 5, 1, 1, 2};
    double y = 1;
    for (int i = 0; i < n; i++) {
        y = y * x[order[i]] + x[order[0]];
        order[0] = order[order[i]];
    }
    return y;
}

int main(void) {
    CHECK(relaxed_in_place);
    CHECK(cleared_afterwards);
    CHECK(overlapping_arguments);
    CHECK(buffers_take_turns);
    CHECK(indices_change);
}
