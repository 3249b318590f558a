// A saved array is the caller's to overwrite, and a kept tape's to be used again.
// libs: -lopenblas
#include "check.h"

void dpotrf_(const char *, const int *, double *, const int *, int *);
double cblas_ddot(int, const double *, int, const double *, int);

static double factored(double *x, int n) {
    double a[4] = {3 + x[0], x[1], 0, 4 + x[2]};
    int two = 2, info;
    dpotrf_("L", &two, a, &two, &info);
    return cblas_ddot(4, a, 1, x, 1) * cblas_ddot(n, x, 1, x, 1);
}

int main(void) {
    double x[SIZE], dx[SIZE] = {0};
    memcpy(x, START, sizeof x);
    void *tape = __enzyme_augmentfwd(factored, x, dx, SIZE).tape;
    memset(x, 0xff, sizeof x);
    __enzyme_reverse(factored, enzyme_nofree, x, dx, SIZE, 1.0, tape);
    __enzyme_reverse(factored, x, dx, SIZE, 2.0, tape);
    for (int i = 0; i < SIZE; i++) EXPECT(dx[i], 3 * (difference(factored, i) - SEEDS[i]));
    CHECK_SPLIT_FORWARD(factored);
}
