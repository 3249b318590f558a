// Ways of calling BLAS other than the usual two. The program supplies the renamed routines itself.
// libs: -lopenblas
#include <cblas.h>
#include <complex.h>

#include "check.h"

// As Julia calls them: 64-bit integers, and pointers passed as integers.
OUTLINED double ddot_64_(intptr_t n, intptr_t x, intptr_t incx, intptr_t y, intptr_t incy) {
    return cblas_ddot(*(long *)n, (double *)x, *(long *)incx, (double *)y, *(long *)incy);
}

OUTLINED void daxpy_64_(intptr_t n, intptr_t alpha, intptr_t x, intptr_t incx, intptr_t y, intptr_t incy) {
    cblas_daxpy(*(long *)n, *(double *)alpha, (double *)x, *(long *)incx, (double *)y, *(long *)incy);
}

static double integer_pointers(double *x, int n) {
    long half = n / 2, up = 1, down = -1;
    double alpha = x[0] * x[4];
    daxpy_64_((intptr_t)&half, (intptr_t)&alpha, (intptr_t)x, (intptr_t)&down, (intptr_t)(x + half), (intptr_t)&up);
    return ddot_64_((intptr_t)&half, (intptr_t)x, (intptr_t)&up, (intptr_t)(x + half), (intptr_t)&up);
}

// As f2c has it: no underscore here, and the place for a complex result comes first.
OUTLINED void zdotc(double *result, const int *n, const double *x, const int *incx, const double *y, const int *incy) {
    cblas_zdotc_sub(*n, x, *incx, y, *incy, result);
}

OUTLINED void zaxpy(const int *n, const double *a, const double *x, const int *incx, double *y, const int *incy) {
    cblas_zaxpy(*n, a, x, *incx, y, *incy);
}

static double result_first(double *x, int n) {
    int two = n / 3, one = 1;
    double result[2];
    zdotc(result, &two, x, &one, x + 2, &one);
    return result[0] * sin(result[1]);
}

int main(void) {
    CHECK(integer_pointers);
    CHECK(result_first);
}
