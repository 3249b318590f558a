// Requests whose function or markers are known only to a caller, or only at run time.
// warning: `exported_slope` will stop the program
#include "check.h"

typedef double Curve(double);

static double square(double t) { return t * t; }
static double cube(double t) { return t * t * t; }
static double area(double a, double b) { return a * b; }
static double ratio(double a, double b) { return a / b; }

static OUTLINED double slope(Curve *f, double t) { return __enzyme_autodiff(f, t); }
static OUTLINED double twice_the_slope(Curve *f, double t) { return 2 * slope(f, t); }
double exported_slope(Curve *f, double t) { return __enzyme_fwddiff(f, t, 1.0); }

typedef struct {
    int steps;
    Curve *objective;
} Solver;

static OUTLINED double slope_for(const Solver *solver) { return __enzyme_autodiff(solver->objective, 1.0 * solver->steps); }

static OUTLINED double with_markers(int first, int second) { return __enzyme_autodiff(area, first, 2.0, second, 5.0); }

// The optimiser makes one call of these two.
static OUTLINED double either(int which) {
    if (which) return __enzyme_autodiff(area, enzyme_out, 2.0, enzyme_const, 4.0);
    return __enzyme_autodiff(ratio, enzyme_const, 2.0, enzyme_out, 4.0);
}

static Curve *const TABLE[] = {square, cube};

int main(int count, char **words) {
    EXPECT(slope(square, 3), 6);
    EXPECT(twice_the_slope(cube, 3), 54);
    EXPECT(exported_slope(cube, 2), 12);
    Solver solver = {4, cube};
    EXPECT(slope_for(&solver), 48);
    EXPECT(with_markers(enzyme_out, enzyme_const), 5);
    EXPECT(with_markers(enzyme_const, enzyme_out), 2);
    EXPECT(either(count), 4);
    EXPECT(either(count - 1), -0.125);
    EXPECT(__enzyme_autodiff(count == 1 ? cube : square, 1.0), 3);
    EXPECT(__enzyme_autodiff(area, count == 1 ? enzyme_const : enzyme_out, 2.0, enzyme_out, 7.0), 2);
    for (int i = 0; i <= count; i++) EXPECT(__enzyme_autodiff(TABLE[i], 1.0), 2 + i);
}
