// The gradient by an input's contents is lost with the block that held them.
// warning: memory of a duplicated argument may be freed
#include "check.h"

static double consume(double *x) {
    double product = x[0] * x[1];
    free(x);
    return product;
}

int main(void) {
    double *x = calloc(2, sizeof *x), *dx = calloc(2, sizeof *dx);
    x[0] = 2, x[1] = 3;
    EXPECT(__enzyme_autodiff((void *)consume, enzyme_primal_return, x, dx), 6);
}
