// `enzyme_dupnoneed` leaves out the stores that nothing reads.
#include "check.h"

static void squares(const double *restrict x, double *out, int n) {
    for (int i = 0; i < n; i++) out[i] = x[i] * x[i];
}

// `x` may be `out`, and is.
static double in_place(double *x, double *out) {
    *out = *x * *x;
    return *x * *x;
}

int main(void) {
    double x[] = {2, 3}, dx[] = {1, 1}, out[] = {-1, -1}, shadow[2];
    __enzyme_fwddiff(squares, x, dx, enzyme_dupnoneed, out, shadow, 2);
    EXPECT(shadow[1], 6);
    __enzyme_autodiff(squares, x, dx, enzyme_dupnoneed, out, shadow, 2);
    EXPECT(dx[1], 37);
    EXPECT(out[1], -1);

    dx[0] = 1;
    EXPECT(__enzyme_fwddiff(in_place, x, dx, enzyme_dupnoneed, x, dx), 32);
}
