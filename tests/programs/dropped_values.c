// An infinity or a NaN that the function computes and then drops must not reach the gradient.
#include "check.h"

// Zero near the start, though no compiler can tell.
#define NOTHING (fmax(x[1], 0) * x[2])

static double hoisted(double *x, int n) {
    double sum = 0, w = NOTHING;
    for (int i = 0; i < n; i++)
        if (w * i > 0) x[i] = sin(x[0] / w * x[3]);
        else sum += x[i] * x[i];
    return sum;
}

static double computed_first(double *x, int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) {
        double root = sqrt(x[i]), scaled = root * x[0], logarithm = log(x[i]);
        if (x[i] > 0) sum += sin(scaled) + logarithm;
        if (x[i] > 1) x[i] = root;
    }
    return sum;
}

static double limited(double *x, int n) {
    double sum = 0, w = NOTHING;
    for (int i = 0; i < n; i++) sum += fmin(x[3], x[0] / (i % 2 ? w : x[5])) * fmax(x[4], log(x[i]));
    return sum;
}

// The root has no slope at zero, and an adjoint that happens to be zero must not hide that.
static double square_of_root(double x, int n) {
    double root = cbrt(x), sum = 0;
    for (int i = 0; i < n; i++)
        if (i % 2) sum += sin(root) * root;
    return sum;
}

int main(void) {
    CHECK(hoisted);
    CHECK(computed_first);
    CHECK(limited);
    EXPECT(isnan(__enzyme_autodiff((void *)square_of_root, 0.0, SIZE)) != 0, 1);
}
