// The check is silent on an arm that is not taken, and stops where a NaN first appears.
// flags: -g -fno-math-errno
// aborts: in `length` at
#include "check.h"

static double guarded(double x) { return x > 0 ? sqrt(x) : x; }
static double length(double x) { return 2 * sqrt(x * x); }

int main(void) {
    EXPECT(__enzyme_fwddiff(guarded, enzyme_nan_check, -1.0, 1.0), 1);
    EXPECT(__enzyme_autodiff(guarded, enzyme_nan_check, -1.0), 1);
    __enzyme_autodiff(length, enzyme_nan_check, NAN);
}
