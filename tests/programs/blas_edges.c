// Where a derivative must do no harm, or lose no digits.
// libs: -lopenblas
#include <cblas.h>

#include "check.h"

void dgetri_(const int *, double *, const int *, const int *, double *, const int *, int *);
void dtrtrs_(const char *, const char *, const char *, const int *, const int *, const double *, const int *, double *,
             const int *, int *);

static void query(double *a, double *work) {
    int two = 2, pivots[2] = {0, 0}, size = -1, info;
    dgetri_(&two, a, &two, pivots, work, &size, &info);
}

static void singular(double *a, double *b) {
    int two = 2, one = 1, info;
    dtrtrs_("L", "N", "N", &two, &one, a, &two, b, &two, &info);
}

static double norm(const double *x) { return cblas_dnrm2(2, x, 1); }

static void unit_product(const double *a, double *b) {
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, 2, 1, 1, a, 2, b, 2);
}

int main(void) {
    double a[4] = {1, 2, 0, 0}, da[4] = {1, 2, 3, 4}, b[2] = {5, 6}, db[2] = {7, 8}, work;
    __enzyme_autodiff((void *)query, a, da, enzyme_const, &work);
    __enzyme_fwddiff((void *)query, a, da, enzyme_const, &work);
    __enzyme_autodiff((void *)singular, a, da, b, db);
    __enzyme_fwddiff((void *)singular, a, da, b, db);
    for (int i = 0; i < 4; i++) EXPECT(da[i], i + 1);
    for (int i = 0; i < 2; i++) EXPECT(db[i], i + 7);

    double origin[2] = {0, 0};
    EXPECT(__enzyme_fwddiff((void *)norm, origin, db), 0);
    __enzyme_autodiff((void *)norm, origin, db);
    EXPECT(db[0], 7);

    double tiny[4] = {NAN, 1e-30, NAN, NAN}, change[2] = {0, 0};
    __enzyme_fwddiff((void *)unit_product, a, tiny, b, change);
    EXPECT(change[1] * 1e30, 5);
}
