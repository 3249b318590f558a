// Requests for functions of other files and languages.
#include <enzyme_rules.h>

#include "power.h"

double energy(const double *x, int n);

double power_slope(double x) { return __enzyme_autodiff((void *)power, x); }

void energy_gradient(const double *x, double *gradient, int n) {
    __enzyme_autodiff((void *)energy, enzyme_dup, x, gradient, enzyme_const, n);
}
