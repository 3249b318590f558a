// aborts: the tape for `cube` has been used up, or comes from another request
#include "check.h"

static double square(double *x) { return *x * *x; }
static double cube(double *x) { return *x * *x * *x; }

int main(void) {
    double x = 2, dx = 0;
    __enzyme_reverse(cube, &x, &dx, 1.0, __enzyme_augmentfwd(square, &x, &dx).tape);
}
