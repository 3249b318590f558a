// Globals that start out with the addresses of others.
#include "check.h"

static double u[SIZE], v[SIZE];
double *current = u, *next = v;

// An odd number of steps leaves the two pointers swapped for the next call.
static double swapped(double *x, int n) {
    memcpy(current, x, n * sizeof *x);
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < n; i++) next[i] = current[i] * current[(i + 1) % n];
        double *old = current;
        current = next, next = old;
    }
    return current[0] + current[2];
}

static const double WEIGHTS[SIZE] = {1, 2, 3, 4, 5, 6};
static const struct {
    const char *name;
    double *field;
    const double *factor;
} TABLE[] = {{"u", u, WEIGHTS}, {"v", v + 1, u}};

static double tabled(double *x, int n) {
    for (int row = 0; row < n / 3; row++)
        for (int i = 0; i < n - 1; i++) TABLE[row].field[i] = x[i] * x[i + row] * TABLE[row].factor[i];
    return u[2] * v[3];
}

int main(void) {
    CHECK(swapped);
    CHECK(tabled);
}
