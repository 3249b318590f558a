// The ways in which a request passes markers, values and shadows.
#include <stdbool.h>

#include "check.h"

static double scaled(double x, const double *weight, long power) { return *weight * pow(x, power); }

static void markers(void) {
    double weight = 5, d_weight = 0;
    EXPECT(__enzyme_autodiff(scaled, 2.0, &weight, &d_weight, 3L), 60);
    EXPECT(d_weight, 8);
    EXPECT(__enzyme_autodiff(scaled, &enzyme_out, 2.0, &enzyme_const, &weight, 3), 60);
    struct {
        int unused, marker;
    } held = {0, enzyme_const}, copy = held;
    EXPECT(__enzyme_fwddiff(scaled, copy.marker, 2.0, enzyme_dupnoneed, &weight, &d_weight, 3L), 64);
}

static float promoted(float x, char c, short s, bool flag) { return flag ? x * x * c + s : 0; }

static void promotions(void) {
    float x = 3;
    EXPECT(__enzyme_autodiff(promoted, x, (char)2, (short)-9, (bool)true), 12);
    EXPECT(__enzyme_fwddiff(promoted, x, 0.5f, (char)2, (short)-9, (bool)true), 6);
}

typedef struct {
    double v[4];
} Large;

static double spoils_its_copy(Large large) {
    large.v[0] *= large.v[3];
    return large.v[0] + large.v[1];
}

static double late_pair(double a, double b, double c, double d, Pair p) { return a * b * c * d + p.first * p.second; }

static void structs_by_value(void) {
    Large large = {{2, 3, 4, 5}}, shadow = {{0}}, tangent = {{1, 0, 0, 10}};
    __enzyme_autodiff(spoils_its_copy, large, &shadow);
    EXPECT(shadow.v[0], 5);
    EXPECT(shadow.v[1], 1);
    EXPECT(shadow.v[3], 2);
    EXPECT(__enzyme_fwddiff(spoils_its_copy, large, tangent), 25);
    EXPECT(__enzyme_fwddiff(spoils_its_copy, large, &tangent), 25);
    EXPECT(large.v[0] + tangent.v[0], 3);

    // The registers run out before the shadow of the pair, which then goes on the stack.
    Pair p = {2, 3}, dp = {10, 100};
    EXPECT(__enzyme_fwddiff(late_pair, 1.0, 1.0, 1.0, 1.0, p, enzyme_interleave, 1.0, 0.0, 0.0, 0.0, dp), 231);
}

static void square(const double *x, double *y) { *y = *x * *x; }

static void lanes(void) {
    double x = 3, y, dx[3] = {1, 2, 3}, dy[6] = {0};
    __enzyme_fwddiff(square, enzyme_width, 2, &x, dx, dx + 2, &y, dy, dy + 1);
    EXPECT(dy[0], 6);
    EXPECT(dy[1], 18);
    __enzyme_fwddiff(square, enzyme_width, 3, enzyme_dupv, sizeof(double), &x, dx, enzyme_dupv, 16, &y, dy);
    EXPECT(dy[2], 12);
    EXPECT(dy[4], 18);
    __enzyme_autodiff(square, enzyme_width, 2, &x, dx, dx + 1, &y, dy, dy + 1);
    EXPECT(dx[0], 37);
    EXPECT(dx[1], 110);
}

static double root_times(double x, double y) { return sqrt(x) * y; }

int main(void) {
    markers();
    promotions();
    structs_by_value();
    lanes();
    EXPECT(__enzyme_fwddiff(root_times, enzyme_strong_zero, 0.0, 0.0, 2.0, 1.0), 0);
    EXPECT(__enzyme_autodiff(sin, 0.5), cos(0.5));
}
