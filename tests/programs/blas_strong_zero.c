// Under strong zero, a zero derivative times an infinity is zero inside BLAS too.
// libs: -lopenblas
#include "check.h"

void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dtrsv(int, int, int, int, int, const double *, int, double *, int);
double cblas_ddot(int, const double *, int, const double *, int);

static double corner(const double *a, const double *b) {
    double c[4];
    cblas_dgemm(102, 111, 111, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2);
    return c[0];
}

static double first_unknown(const double *a, double *b) {
    cblas_dtrsv(102, 122, 111, 131, 2, a, 2, b, 1);
    return b[0];
}

static double inner(const double *x, const double *y) { return cblas_ddot(2, x, 1, y, 1); }

static void expect_all(int line, const double *got, const double *wanted) {
    for (int i = 0; i < 4; i++) expect_at(line, "the gradient", i, got[i], wanted[i]);
}

int main(void) {
    for (int is_infinite = 0; is_infinite < 2; is_infinite++) {
        double a[4] = {2, is_infinite ? INFINITY : 1, 3, 4}, b[4] = {5, 6, is_infinite ? NAN : 1, 7}, da[4] = {0}, db[4] = {0};
        __enzyme_autodiff(corner, enzyme_strong_zero, a, da, b, db);
        expect_all(__LINE__, da, (double[]){5, 0, 6, 0});
        expect_all(__LINE__, db, (double[]){2, 3, 0, 0});
        __enzyme_autodiff(corner, a, da, b, db);
        EXPECT(isnan(db[0]) != 0, is_infinite);

        double along[2] = {1, 0};
        EXPECT(__enzyme_fwddiff(inner, enzyme_strong_zero, b, along, enzyme_const, a), 2);
        void *tape = __enzyme_augmentfwd(inner, b, along, enzyme_const, a).tape;
        EXPECT(__enzyme_fwdsplit(inner, enzyme_strong_zero, b, along, enzyme_const, a, tape), 2);
    }

    // The second unknown divides by zero, and is not asked for.
    double singular[4] = {2, 1, 0, 0}, right[2] = {4, 3}, slopes[4] = {0};
    __enzyme_autodiff(first_unknown, enzyme_strong_zero, enzyme_const, singular, right, slopes);
    expect_all(__LINE__, slopes, (double[]){0.5, 0, 0, 0});
}
