// Derivatives of derivatives.
// valgrind
#include "check.h"

static double cube(double t) { return t * t * t; }
static double slope(double t) { return __enzyme_autodiff(cube, t); }
static double curvature(double t) { return __enzyme_fwddiff(slope, t, 1.0); }

static double chain(double *x, int n) {
    double y = 0.2;
    for (int i = 0; i < n; i++) y = y * x[i] + sin(y + x[(i + 3) % n]);
    return y;
}

static double gradient_norm(double *x, int n) {
    double gradient[SIZE] = {0}, sum = 0;
    __enzyme_autodiff(chain, x, gradient, n);
    for (int i = 0; i < n; i++) sum += gradient[i] * gradient[i];
    return sum;
}

static double along_itself(double *x, int n) {
    double direction[SIZE];
    memcpy(direction, x, sizeof direction);
    return __enzyme_fwddiff(chain, x, direction, n);
}

static void copy_two(void *to, const void *from) { memcpy(to, from, 2 * sizeof(double)); }
static void pull_back(void *to, void *d_to, void *from, void *d_from) { __enzyme_autodiff(copy_two, to, d_to, from, d_from); }

// Only the outer request shows what the inner one copies.
static void typed_from_outside(void) {
    double to[4][2] = {{0}, {0}, {1, 2}, {3, 4}}, from[4][2] = {{0}};
    __enzyme_fwddiff(pull_back, to[0], to[1], to[2], to[3], from[0], from[1], from[2], from[3]);
    EXPECT(from[2][1], 2);
    EXPECT(from[3][1], 4);
}

int main(void) {
    typed_from_outside();
    EXPECT(slope(2), 12);
    EXPECT(curvature(2), 12);
    EXPECT(__enzyme_fwddiff(curvature, 2.0, 1.0), 6);
    CHECK_FORWARD(gradient_norm);
    CHECK(along_itself);
}
