// Adjoints that cannot be added atomically: those of BLAS routines, and of `long double`.
// flags: -fopenmp
// libs: -fopenmp -lopenblas
// plan: its adjoint is added under a lock
#include "check_threads.h"

double cblas_ddot(int, const double *, int, const double *, int);

enum { ROWS = 200 };

static double routine(double *x, int n) {
    double a[ROWS][SIZE], sum = 0;
    for (int i = 0; i < ROWS * SIZE; i++) a[i / SIZE][i % SIZE] = sin(i + x[i % 2]);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < ROWS; i++) sum += sin(cblas_ddot(n, a[i], 1, x, 1)) * x[i % n];
    return sum;
}

static double wide(double *x, int n) {
    long double copy[SIZE], sum = 0;
    for (int i = 0; i < n; i++) copy[i] = x[i];
#pragma omp parallel for
    for (int i = 0; i < ROWS; i++) {
        long double term = copy[i % n] * copy[i % 5];
#pragma omp critical
        sum += term / ROWS;
    }
    return sum;
}

int main(void) {
    CHECK_TEAMS(routine);
    CHECK_TEAMS(wide);
}
