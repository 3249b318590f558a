// Constrained floating point, and the calls that a sanitizer adds.
// flags: -frounding-math -ftrapping-math -fsanitize=shift,integer-divide-by-zero
// libs: -fsanitize=shift
#include "check.h"

static double constrained(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += x[i] > 0 ? sqrt(x[i]) / (1 << i) : pow(x[i], 60 / n) - lround(x[i]) * x[0];
    return fma(sum, x[1], (float)n);
}

int main(void) { CHECK(constrained); }
