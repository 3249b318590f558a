// The caller would be left with a shadow that ends with the request.
// error: a block is moved from a global variable to a duplicated argument
#include "check.h"

double *scratch;

static void step(double **x) {
    double *next = scratch;
    *next = **x * **x;
    scratch = *x;
    *x = next;
}

void tangent(double **x, double **dx) { __enzyme_fwddiff((void *)step, x, dx); }
