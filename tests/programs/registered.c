// Rules that a C program registers. Each differs from its function's body, to show which one ran.
#include "check.h"

static int calls;

// Rounding passes derivatives straight through.
OUTLINED double snap(double x, int steps) { return floor(x * steps) / steps; }
static Pair snap_forward(double x, double dx, int steps, int unused) { return (Pair){snap(x, steps), dx}; }
static double snap_augmented(double x, int steps, int unused) { return snap(x, steps); }
static double snap_reverse(double x, int steps, int unused, double seed) { return seed; }
void *__enzyme_register_derivative_snap[] = {snap, snap_forward};
void *__enzyme_register_gradient_snap[] = {snap, snap_augmented, snap_reverse};

static double snapped_powers(double x) {
    double y = 1;
    for (int i = 0; i < 3; i++) y *= snap(x, 2);
    return y;
}

// It overwrites its input, so the augmented function puts that on a tape.
OUTLINED void square(double *x) { *x *= *x; }
static void *square_augmented(double *x, double *dx) {
    double *tape = malloc(sizeof *tape);
    *tape = *x;
    calls++;
    square(x);
    return tape;
}
static void square_reverse(double *x, double *dx, double *tape) {
    *dx *= 20 * *tape;
    free(tape);
}
void *__enzyme_register_gradient_square[] = {square, square_augmented, square_reverse};

static double fourth_power(double x) {
    square(&x);
    square(&x);
    return x;
}

OUTLINED double rough_sine(double x) { return x - x * x * x / 6; }
void *__enzyme_function_like_sine[] = {rough_sine, "sin"};

OUTLINED double detached(const double *x) { return 2 * *x; }
void *__enzyme_inactivefn = detached;

static double mixed(double x) { return rough_sine(x) + x * detached(&x); }

int main(void) {
    Pair both = __enzyme_autodiff_pair(snapped_powers, enzyme_primal_return, 2.2);
    EXPECT(both.first, 8);
    EXPECT(both.second, 12);
    EXPECT(__enzyme_fwddiff_pair(snapped_powers, enzyme_width, 2, 2.2, 1.0, 10.0).second, 120);

    both = __enzyme_autodiff_pair(fourth_power, enzyme_primal_return, 2.0);
    EXPECT(both.first, 16);
    EXPECT(both.second, 3200);
    EXPECT(calls, 2);
    EXPECT(__enzyme_fwddiff(fourth_power, 2.0, 1.0), 32);

    EXPECT(__enzyme_autodiff(mixed, 1.0), cos(1) + 2);
    EXPECT(__enzyme_fwddiff(mixed, 1.0, 1.0), cos(1) + 2);
}
