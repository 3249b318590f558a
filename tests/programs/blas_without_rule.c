// A routine without a rule is refused only where it meets active data.
// error: `dsyev_`
// error: docs/blas.md
#include <cblas.h>

#include "check.h"

void dsyev_(const char *, const char *, const int *, double *, const int *, double *, double *, const int *, int *);

static double eigenvalue(double *x, int n) {
    double values[2], work[16], a = 3, b = 4, cosine, sine;
    int two = 2, size = 16, info;
    cblas_drotg(&a, &b, &cosine, &sine);
    dsyev_("N", "L", &two, x, &two, values, work, &size, &info);
    return cosine * values[0];
}

static double rotated(double *x, int n) {
    cblas_drotm(2, x, 1, x + 2, 1, START);
    return x[0];
}

int main(void) {
    CHECK_REVERSE(eigenvalue);
    CHECK_FORWARD(rotated);
}
