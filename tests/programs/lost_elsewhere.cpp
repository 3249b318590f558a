// A function of another module can name a global.
// warning: `report()` has no body here; if it uses the global `state`, a derivative is lost
#include "check.h"

__attribute__((weak)) void report();

double state;

static double reported(double x) {
    state = x * x;
    if (report) report();
    return state * x;
}

int main() { EXPECT(__enzyme_autodiff((void *)reported, 2.0), 12); }
