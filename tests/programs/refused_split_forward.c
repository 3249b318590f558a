// Registered rules that split forward mode cannot honour.
// error: split forward mode must save argument 1, whose length the rule does not tell
// error: `halve_augmented` uses a shadow
// error: one tape of `both` cannot serve both `__enzyme_reverse` and the split derivative of `twice`
#include "check.h"

OUTLINED double first(const double *x) { return *x * *x; }
static Pair first_forward(const double *x, const double *dx) { return (Pair){first(x), 2 * *x * *dx}; }
void *__enzyme_register_derivative_first[] = {first, first_forward};

OUTLINED void halve(double *x) { *x /= 2; }
static void halve_augmented(double *x, double *dx) { *x /= 2, *dx = 0; }
static void halve_forward(double *x, double *dx) { *dx /= 2; }
void *__enzyme_register_splitderivative_halve[] = {halve, halve_augmented, halve_forward};

OUTLINED double twice(double x) { return 2 * x; }
static Pair twice_forward(double x, double dx) { return (Pair){2 * x, 2 * dx}; }
void *__enzyme_register_splitderivative_twice[] = {twice, twice, twice_forward};

double reads(double *x) { return first(x) + 1; }
double both(double x) { return twice(x) * x; }

double requests(double *x, void *tape) {
    return __enzyme_fwdsplit(reads, x, x + 1, tape) + __enzyme_fwdsplit(both, 1.0, 1.0, tape) + __enzyme_reverse(both, 1.0, 1.0, tape);
}
