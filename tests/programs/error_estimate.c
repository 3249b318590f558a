// flags: -ffp-contract=off -D_GNU_SOURCE
#include <float.h>

#include "check.h"

double __enzyme_error_estimate(void *, ...);

static int logged;
static char last[100];

void enzymeLogError(double value, double error, const char *opcode, const char *callee, const char *module,
                    const char *function, const char *block) {
    logged++;
    snprintf(last, sizeof last, "%g %s(%s) in %s", value, opcode, callee, function);
}

static double difference_of(double x, double y) { return x - y; }
static double hyperbolic(double x) { return sinh(x); }
static double root_plus(double x, double y) { return hypot(x, y); }
static double of_memory(double x) {
    double whole;
    return modf(x, &whole);
}

static void both(const double *x, double *out) { sincos(*x, out, out + 1); }

int main(void) {
    // Errors add up, whatever the signs of the slopes, and cancellation magnifies them.
    EXPECT(__enzyme_error_estimate(difference_of, 5.0, 0.5, 4.0, 0.25), 3.5);
    EXPECT(logged, 1);
    EXPECT(strcmp(last, "1 fsub() in difference_of"), 0);
    // Exact inputs leave one unit in the last place.
    EXPECT(__enzyme_error_estimate(difference_of, 5.0, 0.0, 1.0, 0.0) / DBL_EPSILON, 4);
    EXPECT(__enzyme_error_estimate(difference_of, 5.0, 0.0, 5.0, 0.0) == DBL_TRUE_MIN, 1);
    EXPECT(__enzyme_error_estimate(difference_of, 5.0, 0.5, enzyme_const, 4.0), 2.5);

    EXPECT(__enzyme_error_estimate(hyperbolic, -2.0, 0.5), 1 / tanh(2));
    EXPECT(strstr(last, "-3.62686 call(") == last && strstr(last, "sinh"), 1);
    EXPECT(__enzyme_error_estimate(root_plus, 3.0, 1.0, 4.0, 2.0), (9 + 32) / 25.0);
    EXPECT(__enzyme_error_estimate(of_memory, 2.25, 0.5), 4.5);

    double x = 0.5, error = 0.125, out[2], errors[2] = {9, 9};
    __enzyme_error_estimate(both, &x, &error, out, errors);
    EXPECT(errors[0], x * error / tan(x));
    EXPECT(errors[1], x * error * tan(x));
}
