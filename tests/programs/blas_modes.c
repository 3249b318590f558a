// BLAS rules with several lanes, with memory that is constant at run time, and differentiated twice.
// libs: -lopenblas
#include <cblas.h>

#include "check.h"

void dpotrf_(const char *, const int *, double *, const int *, int *, size_t);

static double energy(double *x, int n) {
    double a[4] = {4, 0, 0, 4}, b[2] = {x[0], x[5]};
    int two = 2, info;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, 2, n / 2, x[2], x, 2, 1, a, 2);
    dpotrf_("L", &two, a, &two, &info, 1);
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, 2, a, 2, b, 1);
    return cblas_ddot(2, b, 1, b, 1);
}

static double slope(double *x, int n) {
    double dx[SIZE] = {0};
    __enzyme_autodiff((void *)energy, x, dx, n);
    return seeded(0, dx);
}

static void product(const double *a, const double *x, double *y) {
    cblas_dgemv(CblasColMajor, CblasNoTrans, 1, 2, 3, a, 1, x, 1, 0, y, 1);
}

static const double FIXED[2] = {0.5, -2};

static double chosen(double *x, int n) {
    double sum = 0, y;
    for (int i = 0; i < n; i++) {
        product(i % 2 ? FIXED : x, i % 3 ? x + 2 : FIXED, &y);
        sum += sin(y);
    }
    return sum;
}

int main(void) {
    CHECK(energy);
    CHECK(slope);
    CHECK(chosen);

    double a[2] = {2, 3}, x[2] = {5, 7}, y = NAN, da[2][2] = {{1, 0}, {0, 1}}, dy[2] = {NAN, NAN};
    __enzyme_fwddiff((void *)product, enzyme_width, 2, a, da[0], da[1], enzyme_const, x, &y, &dy[0], &dy[1]);
    EXPECT(dy[0], 15);
    EXPECT(dy[1], 21);
    __enzyme_autodiff((void *)product, enzyme_width, 2, a, da[0], da[1], enzyme_const, x, &y, &dy[0], &dy[1]);
    EXPECT(da[0][1], 15 * 21);
    EXPECT(da[1][1], 1 + 21 * 21);
    EXPECT(dy[1], 0);

    double dx[2] = {0}, seed = 1;
    __enzyme_autodiff((void *)product, enzyme_runtime_activity, a, a, x, dx, &y, &seed);
    EXPECT(a[0], 2);
    EXPECT(dx[1], 9);
}
