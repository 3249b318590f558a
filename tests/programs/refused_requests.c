// Every malformed request is reported in one run.
// error: `weighted`: too few arguments: argument 3 (`double
// error: too many arguments: 1 more after argument 3
// error: argument 2 (`i32`) is given a value of type `ptr`
// error: `enzyme_const` stands where the shadow of argument 1
// error: argument 1 (`ptr`) is `enzyme_out`
// error: argument 3 (`double`) has a shadow by value
// error: `enzyme_width` takes a constant from 1 to 256
// error: `enzyme_duplicate` is not a known marker
// error: `enzyme_noret` contradicts an earlier marker
// error: it returns `{ double }`, which does not fit
// error: cannot tell which function
// error: `__enzyme_todense` is not supported
// error: the derivative of `spiral` is requested by code that it contains
#include "check.h"

extern int enzyme_duplicate;
void *__enzyme_todense(void *);
void *plugin(void);

double weighted(const double *x, int n, double weight) { return weight * x[n]; }
double spiral(double t) { return t * __enzyme_autodiff(spiral, t); }

double requests(double *x, double *dx) {
    __enzyme_autodiff(weighted, x, dx, 1);
    __enzyme_autodiff(weighted, x, dx, 1, 2.0, 1.0);
    __enzyme_autodiff(weighted, enzyme_const, x, dx, 1, 2.0);
    __enzyme_autodiff(weighted, x, enzyme_const, 1, 2.0);
    __enzyme_autodiff(weighted, enzyme_out, x, 1, 2.0);
    __enzyme_autodiff(weighted, x, dx, 1, enzyme_dup, 2.0, 1.0);
    __enzyme_fwddiff(weighted, enzyme_width, 257, x, dx, 1, 2.0, 1.0);
    __enzyme_autodiff(weighted, enzyme_duplicate, x, dx, 1, 2.0);
    __enzyme_autodiff(weighted, enzyme_primal_return, enzyme_noret, x, dx, 1, 2.0);
    __enzyme_autodiff(plugin(), 1.0);
    __enzyme_todense(x);
    return __enzyme_autodiff_pair(weighted, x, dx, 1, 2.0).second;
}
