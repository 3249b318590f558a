// The scratch memory is the function's own on the first call, and a constant argument on the second.
// aborts: stores an active value in memory that has no shadow
#include "check.h"

static double squares(double *x, double *given, int n) {
    double own[SIZE], *scratch = given ? given : own, sum = 0;
    for (int i = 0; i < n; i++) scratch[i] = x[i] * x[i];
    for (int i = 0; i < n; i++) sum += scratch[i] * scratch[n - 1 - i];
    return sum;
}

int main(void) {
    double dx[SIZE] = {0}, scratch[SIZE];
    __enzyme_autodiff((void *)squares, START, dx, enzyme_const, NULL, SIZE);
    EXPECT(dx[0], 4 * START[0] * START[5] * START[5]);
    __enzyme_autodiff((void *)squares, START, dx, enzyme_const, scratch, SIZE);
}
