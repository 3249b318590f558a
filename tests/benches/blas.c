// The time of value and gradient together, over that of the call alone: the best of several rounds
// that take the two in turn, in processor time on one thread.
// libs: -lopenblas
#include <cblas.h>
#include <time.h>

#include "check.h"

void dpotrf_(const char *, const int *, double *, const int *, int *, size_t);

enum { N = 1000, ROUNDS = 15 };
static double a[N * N], b[N * N], c[N * N], da[N * N], db[N * N], dc[N * N];

static void product(int n, const double *restrict a, const double *restrict b, double *restrict c) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
}

static void factor(int n, const char *uplo, double *restrict a) {
    int info;
    dpotrf_(uplo, &n, a, &n, &info, 1);
    if (info) abort();
}

static void gemm(void) { product(N, a, b, c); }
static void gemm_gradient(void) { __enzyme_autodiff((void *)product, N, a, da, b, db, c, dc); }
static void lower(void) { factor(N, "L", a); }
static void lower_gradient(void) { __enzyme_autodiff((void *)factor, N, enzyme_const, "L", a, da); }
static void upper(void) { factor(N, "U", a); }
static void upper_gradient(void) { __enzyme_autodiff((void *)factor, N, enzyme_const, "U", a, da); }

static double seconds(void (*run)(void)) {
    for (int i = 0; i < N * N; i++) a[i] = b[i] = i % (N + 1) ? (i % 17 - 8) / 8.0 : N, da[i] = dc[i] = i % 5;
    clock_t start = clock();
    run();
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void compare(const char *name, void (*call)(void), void (*gradient)(void)) {
    double alone = INFINITY, both = INFINITY;
    for (int round = 0; round < ROUNDS; round++) alone = fmin(alone, seconds(call)), both = fmin(both, seconds(gradient));
    printf("%-14s %9.2f %14.2f %7.2f\n", name, 1e3 * alone, 1e3 * both, both / alone);
}

int main(void) {
    openblas_set_num_threads(1);
    printf("n = %-10d %9s %14s %7s\n", N, "call, ms", "gradient, ms", "ratio");
    compare("dgemm", gemm, gemm_gradient);
    compare("dpotrf, lower", lower, lower_gradient);
    compare("dpotrf, upper", upper, upper_gradient);
}
