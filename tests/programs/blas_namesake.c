// A program's own routine may have the name of one of BLAS.
#include "check.h"

OUTLINED void dscal(double *x, double by) { *x *= by * by; }

static double namesake(double *x, int n) {
    dscal(x, x[1]);
    return x[0];
}

int main(void) { CHECK(namesake); }
