// Registrations that are malformed, or that cannot be honoured.
// error: `__enzyme_register_derivative_short` is not supported: it must be initialised with
// error: `wrong_forward` does not take the shadow of argument 1
// error: argument 1 of `opaque` is not seen to point to numbers of one type
// error: there is no rule for `sine`
// error: `__enzyme_allocation_like` is not supported: `malloc` must return a pointer, and take a size at place 1
// error: `__enzyme_register_splitderivative` is not supported: `twice` does not take the shadow of argument 1
// error: `advance` writes `phase`, which its callers read
#include "check.h"

double twice(double x) { return 2 * x; }
Pair wrong_forward(double x) { return (Pair){2 * x, 2}; }
void opaque(void *), opaque_forward(void *, void *);

void *__enzyme_register_derivative_short[] = {twice};
void *__enzyme_register_derivative_twice[] = {twice, wrong_forward};
void *__enzyme_register_derivative_opaque[] = {opaque, opaque_forward};
void *__enzyme_function_like[] = {twice, "sine"};
void *__enzyme_allocation_like[] = {malloc, (void *)1, "-1", free};
void *__enzyme_register_splitderivative[] = {twice, twice, twice};

double phase;
OUTLINED void advance(void) { phase += 1; }
void *__enzyme_inactivefn = advance;

static double wave(double x) {
    double y = x * phase;
    advance();
    return y * x * phase;
}

double slope(double x) { return __enzyme_autodiff(wave, x); }
