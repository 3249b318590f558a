// error: too few arguments: the tape is missing
// error: the adjoint of the result must be a value of type `double`
// error: `enzyme_allocated` takes a constant of at least 8
// error: `enzyme_allocated` and `enzyme_tape` come together
// error: the marker `enzyme_nofree` does not apply
// error: the marker `enzyme_dup` does not apply
// error: `enzyme_nofree` is not supported for this derivative of `square`
// error: an error estimate needs forward mode and a width of 1
// error: no derivative for `cblas_ddot`: error estimates cover
// error: a result that is returned in memory is written only once
// error: `__enzyme_ignore_derivatives` takes one number
// error: `__enzyme_double` takes a constant size
#include "check.h"

double __enzyme_batch(void *, ...), __enzyme_error_estimate(void *, ...);
double *__enzyme_ignore_derivatives(double *);
void __enzyme_double(void *, long);
double cblas_ddot(int, const double *, int, const double *, int);

double square(double x) { return x * x; }
struct Three { double of[3]; } thrice(double x) { return (struct Three){{x, x, x}}; }
double norm(double *x) { return cblas_ddot(9, x, 1, x, 1); }
double kept_slope(double x, void *tape) { return __enzyme_reverse(square, enzyme_nofree, x, 1.0, tape); }

void requests(double *x, void *tape, long n) {
    __enzyme_reverse(square, 2.0, 1.0);
    __enzyme_reverse(square, 2.0, tape);
    __enzyme_augmentfwd(square, 2.0, enzyme_allocated, 4, enzyme_tape, tape);
    __enzyme_augmentfwd(square, 2.0, enzyme_tape, tape);
    __enzyme_autodiff(square, enzyme_nofree, 2.0);
    __enzyme_batch(square, enzyme_dup, 2.0);
    __enzyme_autodiff(kept_slope, 2.0, enzyme_const, tape);
    __enzyme_error_estimate(square, enzyme_width, 2, 2.0, 0.0, 0.0);
    __enzyme_error_estimate(norm, x, x + 9);
    __enzyme_fwdsplit(thrice, enzyme_primal_return, 2.0, 1.0, tape);
    __enzyme_double(__enzyme_ignore_derivatives(x), n);
}
